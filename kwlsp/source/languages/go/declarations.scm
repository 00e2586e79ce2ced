(type_declaration . [(type_spec) (type_alias)] .) @wrapper
(const_declaration . (const_spec) .) @wrapper
(var_declaration (var_spec)) @wrapper
(func_literal) @closure

(type_spec name: (_) @name) @alias
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @interface
(type_alias name: (_) @name) @alias
(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration receiver: (_ (parameter_declaration type: (_) @receiver)) name: (_) @name body: (_)? @body) @function
(method_elem name: (_) @name) @function
(field_declaration name: (_) @name type: (_) @type) @field
(const_spec (identifier) @name) @constant
(var_spec name: (_) @name type: (_)? @type) @variable

(import_spec !name path: (_) @module (#set! name "last"))
(import_spec name: (package_identifier) @as path: (_) @module)
(import_spec name: (dot) path: (_) @module (#set! member "*"))
(import_spec name: (blank_identifier) path: (_) @module)
