[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
(package_declaration [(identifier) (scoped_identifier)] @import)
(import_declaration (scoped_identifier scope: (_) @import))

[
  (block) (method_declaration) (constructor_declaration) (lambda_expression) (for_statement) (enhanced_for_statement)
  (catch_clause) (try_with_resources_statement) (class_declaration) (interface_declaration) (record_declaration)
] @block

(local_variable_declaration type: (_) @type declarator: (_) @local)
(formal_parameter type: (_) @type name: (_) @local)
(spread_parameter (variable_declarator) @local)
(catch_formal_parameter (catch_type) @type name: (_) @local)
(enhanced_for_statement type: (_) @type name: (_) @local)
(resource type: (_) @type name: (_) @local)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern (identifier) @local)
(lambda_expression parameters: [(identifier) (inferred_parameters)] @local)
(type_parameter (type_identifier) @local (type_bound (_) @type)?)

(element_value_pair key: (_) @label)
