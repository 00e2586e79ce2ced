[(lambda_expression) (anonymous_method_expression) (accessor_list) (arrow_expression_clause)] @closure
[(destructor_declaration) (operator_declaration) (conversion_operator_declaration)] @closure

(namespace_declaration name: (_) @name body: (_) @body) @namespace
(file_scoped_namespace_declaration name: (_) @name ";" @body (#set! unbraced)) @namespace
(class_declaration name: (_) @name (base_list)? @bases body: (_)? @body) @class
(record_declaration name: (_) @name (base_list)? @bases body: (_)? @body) @class
(struct_declaration name: (_) @name (base_list)? @bases body: (_)? @body) @struct
(interface_declaration name: (_) @name (base_list)? @bases body: (_)? @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_member_declaration name: (_) @name) @enumerator
(delegate_declaration name: (_) @name) @alias
(method_declaration name: (_) @name body: (_)? @body) @function
(local_function_statement name: (_) @name body: (_)? @body) @function
(constructor_declaration name: (_) @name body: (_)? @body) @constructor
(property_declaration type: (_) @type name: (_) @name . [(accessor_list) (arrow_expression_clause)]? @body) @property
(event_declaration type: (_) @type name: (_) @name accessors: (_)? @body) @property
(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @field
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @field
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @field))

(using_directive !name [(identifier) (qualified_name)] @module (#set! member "*"))
(using_directive name: (_) @as (qualified_name qualifier: (_) @module name: (identifier) @member))
