[(comment) (text)] @comment
[(string_content) (nowdoc_body)] @string
(namespace_use_clause (qualified_name (namespace_name) @import))
(namespace_use_declaration (namespace_name) @import)

[(function_definition) (method_declaration) (anonymous_function) (arrow_function) (program)] @block

(simple_parameter type: (_)? @type name: (_) @local)
(property_promotion_parameter type: (_)? @type name: (_) @local)
(catch_clause type: (_) @type name: (_) @local)
(foreach_statement . (_) @iterable . [(variable_name) @local (pair (variable_name) @local .)])
(assignment_expression left: (variable_name) @local right: (_) @value)

(member_access_expression object: (_) @object name: (name) @name) @member
(nullsafe_member_access_expression object: (_) @object name: (name) @name) @member
(member_call_expression object: (_) @object name: (name) @name arguments: (_) @arguments) @call
(nullsafe_member_call_expression object: (_) @object name: (name) @name arguments: (_) @arguments) @call
(scoped_call_expression scope: (_) @object name: (name) @name arguments: (_) @arguments) @call
(scoped_property_access_expression scope: (_) @object name: (_) @name) @member
(class_constant_access_expression . (_) @object (name) @name .) @member
(qualified_name (name) @name .) @path
(function_call_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression . [(name) (qualified_name)] @type) @typed
(argument name: (_) @label)
(parenthesized_expression) @same
(method_declaration body: (_) @body) @function
(function_definition body: (_) @body) @function
(return_statement (_) @object) @return

(if_statement condition: (_) @condition body: (_) @then) @if
(unary_op_expression "!") @not
(binary_expression "&&") @and
(binary_expression left: (_) @subject "instanceof" right: (_) @type) @test
