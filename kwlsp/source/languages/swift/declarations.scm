[(lambda_literal) (computed_property) (willset_didset_block) (deinit_declaration)] @closure

(class_declaration
  declaration_kind: ["class" "actor"] name: (_) @name ":"? @bases (inheritance_specifier)? @more_bases body: (_) @body) @class
(class_declaration
  declaration_kind: "struct" name: (_) @name ":"? @bases (inheritance_specifier)? @more_bases body: (_) @body) @struct
(class_declaration
  declaration_kind: "enum" name: (_) @name ":"? @bases (inheritance_specifier)? @more_bases body: (_) @body) @enum
(class_declaration declaration_kind: "extension" name: (_) @name @qualifier body: (_) @body) @scope
(class_declaration
  declaration_kind: "extension" name: (_) @name @qualifier . (inheritance_specifier) @bases
  (inheritance_specifier)? @more_bases . (type_constraints)? . body: (_) @body) @scope
(protocol_declaration name: (_) @name ":"? @bases (inheritance_specifier)? @more_bases body: (_) @body) @interface
(enum_entry name: (simple_identifier) @name) @enumerator
(typealias_declaration "typealias" . (_) @name) @alias
(associatedtype_declaration "associatedtype" . (_) @name) @alias
(macro_declaration "macro" . (simple_identifier) @name) @macro
(function_declaration "func" . name: _ @name body: (_) @body) @function
(protocol_function_declaration "func" . name: _ @name) @function
(init_declaration "init" @name body: (_)? @body) @constructor
(subscript_declaration "subscript" @name (computed_property) @body) @function
(property_declaration
  name: (pattern bound_identifier: (_) @name) . (type_annotation . (_) @type)?
  [(computed_property) (willset_didset_block)]? @body) @variable
(protocol_property_declaration name: (pattern bound_identifier: (_) @name) (type_annotation . (_) @type)?) @variable

(import_declaration (identifier) @module)
