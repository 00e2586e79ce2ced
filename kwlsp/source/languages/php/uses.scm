[(comment) (text)] @comment
[(string_content) (nowdoc_body)] @string
(namespace_use_clause (qualified_name (namespace_name) @import))
(namespace_use_declaration (namespace_name) @import)

[(function_definition) (method_declaration) (anonymous_function) (arrow_function)] @block

(simple_parameter type: (_)? @type name: (_) @local)
(property_promotion_parameter type: (_)? @type name: (_) @local)
(assignment_expression left: (variable_name) @local)
(assignment_expression left: (variable_name) @local right: (object_creation_expression . (name) @type))

(argument name: (_) @label)
