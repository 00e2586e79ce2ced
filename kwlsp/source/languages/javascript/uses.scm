[(comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @string
(template_substitution) @code
(import_statement source: (_) @import)
(export_statement source: (_) @import)
[(property_identifier) (statement_identifier)] @label
((type_identifier) @word (#set! kinds "type"))
[(property_signature name: (_) @field_name) (method_signature name: (_) @field_name)] @field_declaration

[
  (statement_block) (function_declaration) (generator_function_declaration) (function_expression) (arrow_function)
  (generator_function) (method_definition) (for_statement) (for_in_statement) (catch_clause) (function_signature)
  (method_signature) (abstract_method_signature) (function_type) (call_signature)
] @block

[(function_expression) (function_declaration)] @self_scope
(object (method_definition) @self_scope)
((class_body) @self_scope (#set! declared))

(variable_declarator name: (_) @local type: (_)? @type value: (_)? @value)
(variable_declarator name: (identifier) @declared !type !value)
(required_parameter pattern: (_) @local type: (_)? @type)
(optional_parameter pattern: (_) @local type: (_)? @type)
(arrow_function parameter: (_) @local)
(for_in_statement left: (_) @local)
(for_in_statement left: (_) @local "of" right: (_) @iterable)
(catch_clause parameter: (_) @local)
(public_field_definition name: (_) @target type: (_)? @type value: (_) @value)
(assignment_expression left: (_) @target right: (_) @value (#set! assigns))
(export_statement "default" @target value: (_) @value)
[(required_parameter) (optional_parameter) (parenthesized_expression) (non_null_expression)] @same
(required_parameter (rest_pattern) @same)
(object (spread_element) @same)
(object_pattern (rest_pattern) @same)
(object_pattern (rest_pattern) @object) @same
(array_pattern (rest_pattern) @same (#set! declares "__Array"))
([(array (spread_element) @same) (arguments (spread_element) @same)] (#set! declares "__Array"))
(array (spread_element (_) @object) @operator (#set! methods "__iterate"))
(arguments (spread_element (_) @object) @operator (#set! methods "__iterate"))
(assignment_pattern left: (_) @object) @same
(array_pattern) @tuple
(object_pattern (shorthand_property_identifier_pattern) @entry @key @keyed)
(object_assignment_pattern left: (_) @key @keyed) @entry
(pair_pattern key: (_) @key value: (_) @keyed) @entry

(member_expression object: (_) @object property: (_) @name) @member
(nested_type_identifier name: (_) @name) @path
(call_expression function: (_) @callee type_arguments: (_)? @type_arguments arguments: (arguments) @arguments) @call
(new_expression constructor: (_) @callee type_arguments: (_)? @type_arguments arguments: (_)? @arguments) @call
(call_expression function: (import) @_ arguments: (_ . (string (_) @module)) @_list (#set! wrap "Promise")) @imported
(call_expression function: (identifier) @_ arguments: (_ . (string (_) @module)) @_list (#eq? @_ "require")) @imported
(as_expression . (_) @object . (_) @type) @typed
(satisfies_expression . (_) @object . (_) @type) @typed
(as_expression . (_) @object "const") @same
(await_expression (_) @object (#set! methods "__await?")) @operator
(subscript_expression object: (_) @object (#set! methods "__index")) @operator
(subscript_expression object: (_) @object index: (string (_) @name)) @member
(ternary_expression consequence: (_) @object alternative: (_) @other) @same
(binary_expression left: (_) @object ["||" "??"] right: (_) @other) @same
(binary_expression "&&" right: (_) @object) @same
(array) @list
(object) @record
(object (shorthand_property_identifier) @entry @key @keyed)
(pair key: (_) @key value: (_) @keyed) @entry
(object (method_definition name: (_) @key) @entry @keyed)
(arrow_function [parameter: (_) parameters: (_)] @parameters return_type: (_)? @result body: (_) @body) @function
(function_expression parameters: (_) @parameters return_type: (_)? @result body: (_) @body) @function
(function_declaration parameters: (_) @parameters return_type: (_)? @result body: (_) @body) @function
(method_definition parameters: (_) @parameters return_type: (_)? @result body: (_) @body) @function
(return_statement (_) @object) @return

(if_statement condition: (_) @condition consequence: (_) @then) @if
(while_statement condition: (_) @condition body: (_) @then) @if
(ternary_expression condition: (_) @condition consequence: (_) @then) @if
(unary_expression "!") @not
(binary_expression "&&") @and
(binary_expression "||") @or
(binary_expression left: (_) @subject "instanceof" right: (_) @type) @test
(call_expression function: (_) @guard arguments: (arguments . (_) @subject)) @test
(binary_expression left: (member_expression object: (_) @subject property: (_) @field) ["===" "=="] right: (_) @constant) @test
(binary_expression left: (member_expression object: (_) @subject property: (_) @field) ["!==" "!="] right: (_) @constant
  (#set! negated)) @test
(switch_statement value: (_ (member_expression object: (_) @subject property: (_) @field))) @switch
(switch_case value: (_) @constant) @case

; The patterns from here on are only for the grammars that have JSX.
(jsx_opening_element name: (_) @component (#set! member "props")) @element
(jsx_self_closing_element name: (_) @component (#set! member "props")) @element
(jsx_attribute . (property_identifier) @key (_)? @keyed) @entry
(jsx_expression) @same
