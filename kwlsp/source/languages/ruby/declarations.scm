(module name: [(constant) @name (scope_resolution scope: (_)? @qualifier name: (_) @name)] body: (_)? @body) @namespace
(class
  name: [(constant) @name (scope_resolution scope: (_)? @qualifier name: (_) @name)]
  superclass: (_)? @bases body: (_)? @body) @class
(method name: (_) @name body: (_)? @body) @function
(singleton_method name: (_) @name body: (_)? @body) @function
(alias name: (_) @name) @function
(call
  !receiver method: (_) @_ arguments: (_ . (simple_symbol) @name)
  (#any-of? @_ "alias_method" "define_method")) @function
(call
  !receiver method: (_) @_ arguments: (_ (simple_symbol) @name)
  (#any-of? @_ "attr" "attr_reader" "attr_writer" "attr_accessor")) @property

(assignment left: [(constant) @name (left_assignment_list (constant) @name)]) @constant
(operator_assignment left: (constant) @name) @constant
(assignment left: (global_variable) @name) @variable
(assignment
  left: [(instance_variable) @name (class_variable) @name (left_assignment_list (instance_variable) @name)]
  (#set! owned)) @field
(operator_assignment left: [(instance_variable) (class_variable)] @name (#set! owned)) @field

(call
  !receiver method: (_) @_ arguments: (_ . (string . (string_content) @module .))
  (#any-of? @_ "require" "require_relative" "load") (#set! member "*"))
(call method: (_) @_ arguments: (_ (simple_symbol) . (string . (string_content) @module .)) (#eq? @_ "autoload"))
