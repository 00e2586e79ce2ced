(decorated_definition) @wrapper
(class_definition name: (_) @name superclasses: (_)? @bases body: (_) @body) @class
(function_definition name: (_) @name body: (_) @body) @function
(assignment left: (_) @name type: (_)? @type) @variable
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @alias

(import_statement name: (dotted_name) @module (#set! name "whole"))
(import_statement name: (aliased_import name: (_) @module alias: (_) @as))
(import_from_statement module_name: (_) @module name: (dotted_name) @member)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @member alias: (_) @as))
(import_from_statement module_name: (_) @module (wildcard_import) (#set! member "*"))
