(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
(import_spec path: (_) @import)
[(field_identifier) (label_name)] @label
((type_identifier) @word (#set! kinds "type"))
(field_declaration name: (_) @field_name) @field_declaration

[
  (block) (function_declaration) (method_declaration) (method_elem) (func_literal) (function_type) (for_statement)
  (if_statement) (expression_switch_statement) (type_switch_statement) (communication_case) (expression_case) (type_case)
] @block

(parameter_declaration name: (_) @local type: (_) @type)
(variadic_parameter_declaration name: (_) @local type: (_) @type (#set! variadic))
(var_spec name: (_) @local type: (_)? @type)
(var_spec . name: (_) @local . value: (_) @value)
(const_spec (identifier) @local type: (_)? @type)
(short_var_declaration left: (_) @local right: (_) @value)
(range_clause left: (_) @local right: (_) @value (#set! methods "__range"))
(receive_statement left: (_) @local right: (_) @value)
(type_switch_statement alias: (_ (identifier) @local @subject) value: (_) @value) @switch
(type_case . type: (_) @type . (statement_list)) @case
(expression_list) @tuple

(selector_expression operand: (_) @object field: (_) @name) @member
(qualified_type name: (_) @name) @path
(call_expression function: (_) @callee type_arguments: (_)? @type_arguments arguments: (_) @arguments) @call
(call_expression function: (identifier) @_ arguments: (_ . (_) @type) @_list @_all (#any-of? @_ "new" "make")) @typed
(composite_literal type: (_) @type body: (_) @object) @typed
(type_assertion_expression type: (_) @type) @typed
(type_conversion_expression type: (_) @type) @typed
(index_expression operand: (_) @object (#set! methods "__index")) @operator
(unary_expression "<-" operand: (_) @object (#set! methods "__index")) @operator
(unary_expression ["&" "*"] operand: (_) @object) @same
(slice_expression operand: (_) @object) @same
(parenthesized_expression) @same
(literal_value) @list
(keyed_element key: (_ (identifier) @label @key) value: (_) @keyed (#set! mapping)) @entry
(keyed_element key: (_ [(interpreted_string_literal) (int_literal) (selector_expression)] @key) value: (_) @keyed) @entry
(func_literal parameters: (_) @parameters result: (_)? @result) @function
