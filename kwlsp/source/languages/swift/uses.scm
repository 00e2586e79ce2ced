[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @string
(interpolated_expression) @code
(import_declaration (identifier) @import)

[
  (function_declaration) (protocol_function_declaration) (init_declaration) (subscript_declaration) (lambda_literal)
  (computed_property) (for_statement) (if_statement) (class_declaration)
] @block

(property_declaration name: (pattern bound_identifier: (_) @local) . (type_annotation . (_) @type)?)
(parameter (simple_identifier) @local . ":" . (_) @type)
(lambda_parameter name: (simple_identifier) @local)
(_ bound_identifier: (_) @local)
(type_parameter . (type_identifier) @local)

(value_argument_label) @label
(parameter external_name: (_) @label)
