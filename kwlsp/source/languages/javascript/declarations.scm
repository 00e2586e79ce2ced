[(export_statement) (ambient_declaration) (lexical_declaration) (variable_declaration)] @wrapper
[(arrow_function) (function_expression) (generator_function) (class_static_block)] @closure

(class_declaration name: (_) @name (class_heritage)? @bases body: (_) @body) @class
(abstract_class_declaration name: (_) @name (class_heritage)? @bases body: (_) @body) @class
(class name: (_)? @name (class_heritage)? @bases body: (_) @body) @class
(interface_declaration name: (_) @name (extends_type_clause)? @bases body: (_) @body) @interface
(type_alias_declaration name: (_) @name) @alias
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_body name: (property_identifier) @name @enumerator)
(enum_assignment name: (_) @name) @enumerator
(internal_module name: (_) @name body: (_) @body) @namespace
(module name: (identifier) @name body: (_) @body) @namespace

(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(function_expression name: (_) @name body: (_) @body) @function
(function_signature name: (_) @name) @function
(method_definition name: (_) @name body: (_) @body) @function
(method_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
; An object literal declares only its functions, and only if it is exported or given a name.
(assignment_expression
  right: (object (pair key: (property_identifier) @name
    value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function))
(export_statement
  value: (object (pair key: (property_identifier) @name
    value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function))
(variable_declarator
  value: (object (pair key: (property_identifier) @name
    value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function))

(variable_declarator name: (_) @name type: (type_annotation (_) @type)?) @variable
(variable_declarator
  name: (identifier) @name type: (_)? @type
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @_) @function
(variable_declarator name: (identifier) @name value: (class (class_heritage)? @bases body: (_) @body) @_) @class
(public_field_definition name: (_) @name type: (type_annotation (_) @type)?) @field
(public_field_definition name: (_) @name value: (arrow_function body: (_) @body) @_) @function
(interface_body (property_signature name: (_) @name type: (type_annotation (_) @type)?) @field)
(type_alias_declaration value: (object_type (property_signature name: (_) @name) @field))
(required_parameter
  [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (type_annotation (_) @type)? (#set! owned)) @field
(assignment_expression left: (member_expression object: (this) property: (_) @name) (#set! owned)) @field
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] property: (_) @name (#not-eq? @name "exports"))
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function

(import_statement source: (_) @module)
(import_statement (import_clause (identifier) @as) source: (_) @module (#set! member "default"))
(import_statement (import_clause (namespace_import (identifier) @as)) source: (_) @module)
(import_statement (import_clause (named_imports) @names) source: (_) @module)
(import_require_clause (identifier) @as source: (_) @module)
(export_statement (export_clause) @names source: (_) @module)
(export_statement "*" source: (_) @module (#set! member "*"))
(export_statement (namespace_export (identifier) @as) source: (_) @module)
(call_expression function: (_) @_ arguments: (arguments . (string) @module) (#any-of? @_ "require" "import"))
(assignment_expression
  left: (member_expression property: (_) @_exports (#eq? @_exports "exports"))
  right: (call_expression function: (_) @_ arguments: (arguments . (string) @module) (#eq? @_ "require"))
  (#set! member "*"))
(variable_declarator
  name: [(identifier) @as (object_pattern) @names] @name !type
  value: (call_expression function: (identifier) @_ arguments: (arguments . (string) @module)) @ignore
  (#eq? @_ "require")) @variable
(variable_declarator
  name: (identifier) @as @name !type
  value: (member_expression
    object: (call_expression function: (identifier) @_ arguments: (arguments . (string) @module))
    property: (_) @member) @ignore
  (#eq? @_ "require")) @variable
