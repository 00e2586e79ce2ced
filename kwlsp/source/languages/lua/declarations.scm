(function_definition) @closure

(function_declaration
  name: [
    (identifier) @name
    (dot_index_expression table: (_) @qualifier field: (_) @name)
    (method_index_expression table: (_) @qualifier method: (_) @name)
  ]
  body: (_)? @body) @function
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @qualifier field: (_) @name)] .)
  (expression_list . (function_definition body: (_)? @body) @_ .)) @function
(field name: (identifier) @name value: (function_definition body: (_)? @body)) @function

(variable_declaration (assignment_statement)) @wrapper
(variable_declaration (variable_list name: (identifier) @name) (#set! forward)) @variable
(variable_declaration (assignment_statement (variable_list name: (identifier) @name)) @variable)
(chunk
  (assignment_statement
    (variable_list [(identifier) @name (dot_index_expression table: (_) @qualifier field: (_) @name)])) @variable)

(function_call name: (identifier) @_ arguments: (_ . (string content: (_) @module)) (#eq? @_ "require"))
(assignment_statement
  (variable_list . (identifier) @name @as)
  (expression_list . (function_call name: (identifier) @_ arguments: (_ . (string content: (_) @module))) @ignore)
  (#eq? @_ "require")) @variable
