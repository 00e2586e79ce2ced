[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @string
(interpolated_expression) @code
(import_declaration (identifier) @import)
(value_argument_label) @label
(parameter external_name: (_) @label)
((type_identifier) @word (#set! kinds "type"))

[
  (function_declaration) (protocol_function_declaration) (init_declaration) (subscript_declaration) (lambda_literal)
  (computed_property) (for_statement) (if_statement) (switch_entry)
] @block

(property_declaration name: (_) @local . (type_annotation . (_) @type)? . value: (_)? @value)
(parameter (simple_identifier) @local . ":" . (_) @type)
(lambda_parameter name: (simple_identifier) @local)
(for_statement item: (_) @local collection: (_) @iterable)
(if_statement bound_identifier: (_) @local . "=" . (_) @value)
(guard_statement bound_identifier: (_) @local . "=" . (_) @value)
(pattern bound_identifier: (_) @local) @same
(pattern . "(") @tuple
(switch_statement expr: (_) @value (switch_entry (switch_pattern) @target))
(pattern "." . (simple_identifier) @type . "(") @variant
(switch_pattern (pattern (value_binding_pattern) (pattern (simple_identifier) @local)))
([(pattern "." . (simple_identifier) @key) (prefix_expression "." . (simple_identifier) @key)] @entry (#set! implicit))

(navigation_expression target: (_) @object suffix: (_ suffix: (_) @name)) @member
(call_expression . (_) @callee (call_suffix (value_arguments "(")? @arguments (lambda_literal)? @trailing)) @call
(call_expression . (_) @object (call_suffix (value_arguments "[") @_ @_list) (#set! methods "__index")) @operator
(value_argument name: (_ (_) @keyword) value: (_) @object) @same
(constructor_expression constructed_type: (_) @type) @typed
(as_expression (as_operator) . (_) @type) @typed
[(try_expression) (await_expression)] @same
(postfix_expression target: (_) @object) @same
(nil_coalescing_expression value: (_) @object if_nil: (_) @other) @same
(lambda_literal type: (_ (lambda_function_type_parameters) @parameters)? (statements (_) @body .)) @function
