[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
[(field_identifier) (lifetime (identifier) @label)] @label
((type_identifier) @word (#set! kinds "type"))
(field_declaration name: (_) @field_name) @field_declaration

[
  (block) (function_item) (function_signature_item) (closure_expression) (match_arm) (for_expression) (if_expression)
  (while_expression)
] @block

(let_declaration pattern: (_) @local type: (_)? @type value: (_)? @value (#set! lowercase))
(parameter pattern: (_) @local type: (_) @type (#set! lowercase))
((closure_parameters) @local (#set! lowercase))
(let_condition pattern: (_) @local value: (_) @value (#set! lowercase))
(for_expression pattern: (_) @local value: (_) @iterable (#set! lowercase))
(match_expression value: (_) @value body: (_ (match_arm pattern: (_ . (_) @local))) (#set! lowercase))
[(mut_pattern) (ref_pattern) (reference_pattern) (or_pattern) (captured_pattern)] @same
[(tuple_pattern) (tuple_expression)] @tuple
[(slice_pattern) (array_expression)] @list
[(tuple_struct_pattern type: (_) @type) (struct_pattern type: (_) @type)] @variant
(field_pattern name: (shorthand_field_identifier) @key @keyed (#set! kinds "field")) @entry
(field_pattern name: (_) @key pattern: (_) @keyed (#set! kinds "field")) @entry
(impl_item type: (_) @self_type) @self_scope

(field_expression value: (_) @object field: (_) @name) @member
[(scoped_identifier name: (_) @name) (scoped_type_identifier name: (_) @name)] @path
(generic_function function: (_) @name type_arguments: (_) @type_arguments) @path
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(struct_expression name: (_) @type body: (_) @object) @typed
(field_initializer field: (_) @key value: (_) @keyed (#set! kinds "field")) @entry
(shorthand_field_initializer (_) @key @keyed (#set! kinds "field")) @entry
(type_cast_expression type: (_) @type) @typed
(try_expression (_) @object (#set! methods "__try")) @operator
(await_expression (_) @object (#set! methods "__await?")) @operator
(index_expression . (_) @object (#set! methods "index")) @operator
(index_expression . (_) @object (range_expression) @_) @same
[(parenthesized_expression) (reference_expression) (unary_expression) (block) (unsafe_block) (else_clause)] @same
(expression_statement [(if_expression) (match_expression)] @object) @same
(if_expression consequence: (_) @object alternative: (_) @other) @same
(match_expression body: (_ (match_arm value: (_) @object))) @same
(closure_expression parameters: (_) @parameters return_type: (_)? @result body: (_) @body) @function
