[(anonymous_function) (arrow_function) (anonymous_class)] @closure

(namespace_definition name: (_) @name body: (_) @body) @namespace
(namespace_definition name: (_) @name !body (#set! unbraced)) @namespace
(class_declaration name: (_) @name (base_clause)? @bases (class_interface_clause)? @more_bases body: (_) @body) @class
(interface_declaration name: (_) @name (base_clause)? @bases body: (_) @body) @interface
(trait_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_case name: (_) @name) @enumerator
(function_definition name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_)? @body) @function
(const_declaration (const_element . (name) @name)) @constant
(property_declaration type: (_)? @type (property_element name: (_) @name)) @field
(property_promotion_parameter type: (_)? @type name: (_) @name (#set! owned)) @field
(program (expression_statement (assignment_expression left: (variable_name) @name) @variable))
(function_call_expression
  function: (name) @_ arguments: (arguments . (argument (_ . (string_content) @name .)))
  (#eq? @_ "define") (#set! global)) @constant

(namespace_use_clause (qualified_name (namespace_name) @module (name) @member) alias: (_)? @as)
(namespace_use_declaration (namespace_name) @module body: (_ (namespace_use_clause . (name) @member alias: (_)? @as)))
(include_expression [(_ . (string_content) @module .) (_ right: (_ . (string_content) @module .))] (#set! member "*"))
(include_once_expression [(_ . (string_content) @module .) (_ right: (_ . (string_content) @module .))] (#set! member "*"))
(require_expression [(_ . (string_content) @module .) (_ right: (_ . (string_content) @module .))] (#set! member "*"))
(require_once_expression [(_ . (string_content) @module .) (_ right: (_ . (string_content) @module .))] (#set! member "*"))
