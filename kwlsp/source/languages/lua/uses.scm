(comment) @comment
(string) @string

[(block) (function_declaration) (function_definition) (for_statement)] @block

(parameters) @local
(variable_declaration [(variable_list) @local (assignment_statement (variable_list) @local)])
(for_generic_clause (variable_list) @local)
(for_numeric_clause name: (_) @local)

(field name: (identifier) @label)
(method_index_expression method: (_) @label)

(function_declaration name: (method_index_expression table: (_) @self_type)) @self_scope
(dot_index_expression table: (_) @object field: (_) @name) @member
(method_index_expression table: (_) @object method: (_) @name) @member
