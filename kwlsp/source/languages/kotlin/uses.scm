[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal) (character_literal)] @string
(interpolation) @code
(import (qualified_identifier (identifier) @import . (identifier)))
(package_header (qualified_identifier) @import)

[
  (block) (function_declaration) (lambda_literal) (anonymous_function) (secondary_constructor) (for_statement)
  (catch_block) (class_declaration)
] @block

(variable_declaration . (identifier) @local (_)? @type)
(parameter . (identifier) @local . (_) @type)
(class_parameter (identifier) @local . (_) @type)
(catch_block (identifier) @local)
(type_parameter (identifier) @local)

(value_argument . (identifier) @label . "=")
