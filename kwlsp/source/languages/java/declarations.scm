[(lambda_expression) (static_initializer)] @closure
(object_creation_expression (class_body) @closure)
(enum_constant body: (_) @closure)

(class_declaration name: (_) @name superclass: (_)? @bases interfaces: (_)? @more_bases body: (_) @body) @class
(record_declaration name: (_) @name interfaces: (_)? @bases body: (_) @body) @class
(interface_declaration name: (_) @name (extends_interfaces)? @bases body: (_) @body) @interface
(annotation_type_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name interfaces: (_)? @bases body: (_) @body) @enum
(enum_constant name: (_) @name body: (_)? @body) @enumerator
(method_declaration name: (_) @name body: (_)? @body) @function
(annotation_type_element_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name body: (_) @body) @constructor
(compact_constructor_declaration name: (_) @name body: (_) @body) @constructor
(field_declaration type: (_) @type declarator: (_) @name) @field
(constant_declaration type: (_) @type declarator: (_) @name) @field
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @field) (#set! public))

(import_declaration) @path
