[
  (compound_statement) (function_definition) (template_declaration) (lambda_expression) (for_statement)
  (for_range_loop) (if_statement) (while_statement) (switch_statement) (catch_clause) (requires_expression)
  (field_declaration)
] @block
[(parameter_list) (template_parameter_list)] @statement

(declaration type: (_) @type declarator: (_) @local)
(for_range_loop type: (_) @type declarator: (_) @local)
(parameter_declaration type: (_) @type declarator: (_) @local) @statement
(optional_parameter_declaration type: (_) @type declarator: (_) @local) @statement
(variadic_parameter_declaration declarator: (_) @local) @statement
(type_parameter_declaration (type_identifier) @local)
(variadic_type_parameter_declaration (type_identifier) @local)
(optional_type_parameter_declaration name: (_) @local)
(lambda_capture_initializer left: (_) @local)

(statement_identifier) @label
