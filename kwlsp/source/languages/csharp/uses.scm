[(comment) (preproc_arg)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @string
(interpolation) @code
(using_directive !name [(identifier) (qualified_name)] @import)

[
  (block) (method_declaration) (constructor_declaration) (local_function_statement) (lambda_expression)
  (operator_declaration) (indexer_declaration) (for_statement) (foreach_statement) (using_statement) (catch_clause)
  (delegate_declaration) (switch_expression_arm)
] @block
(class_declaration (parameter_list)) @block

(variable_declaration type: (_) @type (variable_declarator name: (_) @local))
(variable_declaration type: (_) @type (variable_declarator name: (_) @local "=" . (_) @value))
(parameter type: (_)? @type name: (_) @local)
(implicit_parameter) @local
(foreach_statement type: (_) @type left: (_) @local right: (_) @iterable)
(declaration_expression type: (_) @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(catch_declaration type: (_) @type name: (_) @local)
(parenthesized_variable_designation name: (_) @local) @tuple
(assignment_expression left: (declaration_expression (parenthesized_variable_designation) @target) right: (_) @value)

(member_access_expression expression: _ @object name: (_) @name) @member
(generic_name (identifier) @name (type_argument_list) @type_arguments) @path
(qualified_name name: (_) @name) @path
(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(argument name: (_) @label @keyword . (_) @object) @same
(object_creation_expression type: (_) @type initializer: (_)? @object) @typed
(initializer_expression (assignment_expression left: (identifier) @label @key right: (_) @keyed) @entry)
(cast_expression type: (_) @type) @typed
(as_expression right: (_) @type) @typed
(element_access_expression expression: (_) @object (#set! methods "__index")) @operator
(await_expression (_) @object (#set! methods "__await?")) @operator
[(parenthesized_expression) (postfix_unary_expression)] @same
(conditional_expression consequence: (_) @object alternative: (_) @other) @same
(binary_expression left: (_) @object "??" right: (_) @other) @same
(lambda_expression parameters: (_) @parameters body: (_) @body) @function
(return_statement (_) @object) @return
