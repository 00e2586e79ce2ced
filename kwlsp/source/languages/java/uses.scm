[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
(package_declaration [(identifier) (scoped_identifier)] @import)
(import_declaration (scoped_identifier scope: (_) @import))
((type_identifier) @word (#set! kinds "type"))
(import_declaration (scoped_identifier name: (_) @word) (#set! kinds "any"))

[
  (block) (method_declaration) (constructor_declaration) (lambda_expression) (for_statement) (enhanced_for_statement)
  (catch_clause) (try_with_resources_statement) (switch_rule)
] @block
(object_creation_expression type: (_) @self_type (class_body) @block @self_scope)

(local_variable_declaration type: (_) @type declarator: (_ name: (_) @local value: (_)? @value))
(field_declaration type: (_) @type declarator: (_ name: (_) @local))
(formal_parameter type: (_) @type name: (_) @local)
(spread_parameter (_) @type . (variable_declarator name: (_) @local) (#set! variadic))
(catch_formal_parameter (catch_type) @type name: (_) @local)
(enhanced_for_statement type: (_) @type name: (_) @local value: (_) @iterable)
(resource type: (_) @type name: (_) @local value: (_) @value)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern (_) @type . (identifier) @local)
(record_pattern_component (_) @type . (identifier) @local)
(lambda_expression parameters: [(identifier) (inferred_parameters)] @local)

(field_access object: (_) @object field: (identifier) @name) @member
(field_access object: (_) @type field: (this)) @typed
(method_reference . (_) @object (identifier) @name @word . (#set! kinds "method")) @member
(method_invocation object: (_)? @object name: (_) @name arguments: (_) @arguments) @call
(generic_type . (_) @name (type_arguments) @type_arguments) @path
(scoped_type_identifier (type_identifier) @name .) @path
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @call
(class_literal (_) @object) @same
(cast_expression type: (_) @type) @typed
(array_creation_expression type: (_) @type (#set! wrap "__Array")) @typed
(array_access array: (_) @object (#set! methods "get")) @operator
(parenthesized_expression) @same
(ternary_expression consequence: (_) @object alternative: (_) @other) @same
(annotation name: (_) @type arguments: (_) @object) @typed
(element_value_pair key: (_) @label @key) @entry
(switch_expression condition: (_) @owner body: (_ (_ (switch_label (identifier) @key))) (#set! case) (#set! kinds "constant"))
(lambda_expression parameters: (_) @parameters body: (_) @body) @function
(return_statement (_) @object) @return
