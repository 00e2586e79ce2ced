[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string

[
  (block) (function_item) (function_signature_item) (closure_expression) (match_arm) (for_expression) (if_expression)
  (while_expression) (impl_item) (struct_item) (enum_item) (trait_item) (type_item)
] @block

(let_declaration pattern: (_) @local type: (_)? @type (#set! lowercase))
(parameter pattern: (_) @local type: (_) @type (#set! lowercase))
((closure_parameters) @local (#set! lowercase))
(let_condition pattern: (_) @local (#set! lowercase))
(for_expression pattern: (_) @local (#set! lowercase))
(match_arm pattern: (_) @local (#set! lowercase) (#set! arm))
(type_parameter name: (_) @local bounds: (trait_bounds . (_) @type)?)
(const_parameter name: (_) @local)

[(field_identifier) (lifetime (identifier) @label)] @label
