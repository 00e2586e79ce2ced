[(lambda_literal) (anonymous_function) (anonymous_initializer) (secondary_constructor) (object_literal)] @closure
[(getter) (setter)] @closure
(enum_entry (class_body) @closure)

(package_header (qualified_identifier) @name (#set! unbraced)) @namespace
(class_declaration "class" name: (_) @name (delegation_specifiers)? @bases [(class_body) (enum_class_body)]? @body) @class
(class_declaration
  (modifiers (class_modifier "enum") @_) name: (_) @name (delegation_specifiers)? @bases (enum_class_body)? @body) @enum
(class_declaration "interface" name: (_) @name (delegation_specifiers)? @bases (class_body)? @body) @interface
(object_declaration name: (_) @name (delegation_specifiers)? @bases (class_body)? @body) @class
; The members of a companion are named through its class, so it is no scope.
(companion_object name: (_) @name (class_body)? @body) @constant
(enum_class_body (enum_entry (identifier) @name) @enumerator)
(type_alias type: (_) @name) @alias
(function_declaration name: (_) @name (function_body)? @body) @function
(property_declaration (variable_declaration . (identifier) @name (_)? @type) (getter)? @body) @variable
(class_parameter ["val" "var"] (identifier) @name . (_) @type) @field

(import) @path
