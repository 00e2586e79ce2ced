[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal) (character_literal)] @string
(interpolation) @code
(import (qualified_identifier (identifier) @import . (identifier)))
(package_header (qualified_identifier) @import)
(user_type (identifier) @word (#set! kinds "type"))

[
  (block) (function_declaration) (lambda_literal) (anonymous_function) (secondary_constructor) (for_statement)
  (catch_block) (class_declaration) (when_expression)
] @block

(variable_declaration . (identifier) @local (_)? @type)
(parameter . (identifier) @local . (_) @type)
(class_parameter (identifier) @local . (_) @type)
(catch_block (identifier) @local . (_) @type)
(property_declaration [(variable_declaration) (multi_variable_declaration)] @target "=" . (_) @value)
(for_statement [(variable_declaration) (multi_variable_declaration)] @target . (_) @iterable)
(multi_variable_declaration) @tuple
(function_declaration (user_type) @self_type . name: (_)) @self_scope

(navigation_expression . (_) @object (identifier) @name .) @member
(call_expression . (_) @callee (type_arguments)? @type_arguments (value_arguments) @arguments) @call
(call_expression . (_) @callee (annotated_lambda) @trailing) @call
(call_expression . (call_expression . (_) @callee (value_arguments) @arguments) (annotated_lambda) @trailing) @call
(value_argument . (identifier) @label @keyword . "=" . (_) @object) @same
(as_expression right: (_) @type) @typed
(index_expression . (_) @object (#set! methods "get")) @operator
[(parenthesized_expression) (function_body) (unary_expression "!!")] @same
(binary_expression left: (_) @object "?:" right: (_) @other) @same
(lambda_literal (lambda_parameters)? @parameters (_) @body .) @function
(function_declaration (function_body "=") @body) @function

(if_expression condition: (_) @condition . (_) @then) @if
(unary_expression "!") @not
(binary_expression "&&") @and
(binary_expression "||") @or
(is_expression left: (_) @subject "is" right: (_) @type) @test
(is_expression left: (_) @subject "!is" right: (_) @type (#set! negated)) @test
(when_expression (when_subject . (_) @subject .)) @switch
(when_entry . (type_test "is" (_) @type) . "->") @case
