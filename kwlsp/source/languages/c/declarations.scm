; These patterns match the outline that outline.py leaves. text.py reads macros and includes.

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
