(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
(import_spec path: (_) @import)

[
  (block) (function_declaration) (method_declaration) (method_elem) (func_literal) (function_type) (type_spec)
  (for_statement) (if_statement) (expression_switch_statement) (type_switch_statement) (communication_case)
] @block

(parameter_declaration name: (_) @local type: (_) @type)
(variadic_parameter_declaration name: (_) @local)
(type_parameter_declaration name: (_) @local type: (_) @type (#set! type))
(var_spec name: (_) @local type: (_)? @type)
(const_spec (identifier) @local)
(short_var_declaration left: (_) @local)
(range_clause left: (_) @local)
(receive_statement left: (_) @local)
(type_switch_statement alias: (_) @local)

[(field_identifier) (label_name)] @label
(keyed_element key: (_) @label)
