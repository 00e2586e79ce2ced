[
  (compound_statement) (function_definition) (template_declaration) (lambda_expression) (for_statement)
  (for_range_loop) (if_statement) (while_statement) (switch_statement) (catch_clause) (requires_expression)
  (field_declaration)
] @block
(parameter_list) @statement
(statement_identifier) @label

(declaration type: (_) @type declarator: (_) @local)
(declaration type: (_) @type declarator: (init_declarator declarator: (_) @local value: (_) @value))
(for_range_loop type: (_) @type declarator: (_) @local right: (_) @iterable)
(parameter_declaration type: (_) @type declarator: (_) @local) @statement
(optional_parameter_declaration type: (_) @type declarator: (_) @local) @statement
(variadic_parameter_declaration declarator: (_) @local) @statement
(lambda_capture_initializer left: (_) @local right: (_) @value)
([(pointer_declarator) (array_declarator)] @same (#set! declares "__Pointer"))
[(reference_declarator) (function_declarator) (parenthesized_expression)] @same
(structured_binding_declarator) @tuple

(field_expression argument: (_) @object field: (_) @name) @member
(qualified_identifier name: (_) @name) @path
(template_function name: (_) @name arguments: (_) @type_arguments) @path
(template_method name: (_) @name arguments: (_) @type_arguments) @path
(template_type name: (_) @name arguments: (_) @type_arguments) @path
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(call_expression function: (template_function name: (_) @_ arguments: (_ . (_) @type)) (#match? @_ "_cast$")
  arguments: (_ (_) @object)) @typed
(cast_expression type: (_) @type) @typed
(new_expression type: (_) @type (#set! wrap "__Pointer")) @typed
(compound_literal_expression type: (_) @type value: (_) @object) @typed
(subscript_expression argument: (_) @object (#set! methods "operator[]")) @operator
(pointer_expression "*" argument: (_) @object (#set! methods "operator*?")) @operator
(pointer_expression "&" argument: (_) @object (#set! wrap "__Pointer")) @same
(conditional_expression consequence: (_) @object alternative: (_) @other) @same
(initializer_list) @list
(initializer_pair . (field_designator (_) @key)) @entry
(initializer_pair . (field_designator (_) @key) . value: (_) @keyed) @entry
(lambda_expression body: (_) @body) @function
(function_definition body: (_) @body) @function
(return_statement (_) @object) @return
