;;; Declarations, in the outline that c_outline.py leaves. Macros and includes are read by c_text.py.

[(template_declaration) (friend_declaration)] @wrapper
(compound_statement . (_)) @closure
(linkage_specification body: [(declaration) (function_definition)]) @wrapper

(namespace_definition name: (_)? @name body: (_) @body) @namespace
(namespace_alias_definition name: (_) @name) @alias
(class_specifier name: (_)? @name (base_class_clause)? @bases body: (_) @body) @class
(struct_specifier name: (_)? @name (base_class_clause)? @bases body: (_) @body) @struct
(union_specifier name: (_)? @name body: (_) @body) @struct
(enum_specifier name: (_)? @name body: (_) @body) @enum
(enumerator name: (_) @name) @enumerator
(class_specifier name: (_) @name !body (#set! forward)) @class
(struct_specifier name: (_) @name !body (#set! forward)) @struct
(union_specifier name: (_) @name !body (#set! forward)) @struct
(enum_specifier name: (_) @name !body (#set! forward)) @enum

(type_definition type: [(struct_specifier !name) (union_specifier !name) (enum_specifier !name)] @scope . declarator: (_) @name)
(alias_declaration name: (_) @name) @alias
(type_definition declarator: (_) @name) @alias
(concept_definition name: (_) @name) @interface

(function_definition declarator: (_) @name body: (_)? @body) @function
(declaration type: (_)? @type declarator: (_) @name) @variable
(field_declaration type: (_)? @type declarator: (_) @name) @variable

;;; Uses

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
