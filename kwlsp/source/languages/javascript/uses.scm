[(comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @string
(template_substitution) @code
(import_statement source: (_) @import)
(export_statement source: (_) @import)

[
  (statement_block) (function_declaration) (generator_function_declaration) (function_expression) (arrow_function)
  (generator_function) (method_definition) (for_statement) (for_in_statement) (catch_clause) (class_declaration)
  (abstract_class_declaration) (interface_declaration) (type_alias_declaration) (function_signature)
  (method_signature) (function_type)
] @block

(variable_declarator name: (_) @local type: (type_annotation (_) @type)?)
(required_parameter pattern: (_) @local type: (type_annotation (_) @type)?)
(optional_parameter pattern: (_) @local type: (type_annotation (_) @type)?)
(arrow_function parameter: (_) @local)
(for_in_statement left: (_) @local)
(catch_clause parameter: (_) @local)
(type_parameter name: (_) @local constraint: (constraint (_) @type)?)

[(property_identifier) (statement_identifier)] @label
