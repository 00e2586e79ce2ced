[(comment) (preproc_arg)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @string
(interpolation) @code
(using_directive !name [(identifier) (qualified_name)] @import)

[
  (block) (method_declaration) (constructor_declaration) (local_function_statement) (lambda_expression)
  (operator_declaration) (indexer_declaration) (for_statement) (foreach_statement) (using_statement) (catch_clause)
  (class_declaration) (struct_declaration) (interface_declaration) (record_declaration) (delegate_declaration)
] @block

(variable_declaration type: (_) @type (variable_declarator name: (_) @local))
(parameter type: (_)? @type name: (_) @local)
(foreach_statement type: (_) @type left: (_) @local)
(declaration_expression type: (_) @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(catch_declaration type: (_) @type name: (_) @local)
(type_parameter name: (_) @local)

(argument name: (_) @label)
(initializer_expression (assignment_expression left: (identifier) @label))
