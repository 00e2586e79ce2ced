(struct_item name: (_) @name body: (field_declaration_list)? @body) @struct
(union_item name: (_) @name body: (_) @body) @struct
(enum_item name: (_) @name body: (_) @body) @enum
(enum_variant name: (_) @name) @enumerator
(trait_item name: (_) @name bounds: (_)? @bases body: (_) @body) @interface
(type_item name: (_) @name) @alias
(associated_type name: (_) @name) @alias
(mod_item name: (_) @name body: (_) @body) @namespace
(impl_item trait: (_)? @bases type: (_) @name body: (_)? @body) @scope
(function_item name: (_) @name body: (_) @body) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name . ["{" "(" "["] @body) @macro
(const_item name: (_) @name type: (_) @type) @constant
(static_item name: (_) @name type: (_) @type) @variable
(field_declaration name: (_) @name type: (_) @type) @field
(enum_variant (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @field) @_ (#set! public))

(use_declaration argument: (_) @path)
(mod_item name: (_) @module !body (#set! name "whole"))
(extern_crate_declaration name: (_) @module alias: (_)? @as (#set! name "whole"))
