(comment) @comment
(expression_statement . (string) @comment .)
(string) @string
(interpolation) @code
; A string where a type stands is that type.
(type (string (string_content) @code))
(import_from_statement module_name: (_) @import)
(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])

[
  (function_definition) (lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension)
  (generator_expression)
] @block

[(parameters) (lambda_parameters)] @local
(typed_parameter . (_) @local type: (_) @type)
(typed_default_parameter name: (_) @local type: (_) @type)
(function_definition type_parameters: (type_parameter (type (identifier) @local)))
(assignment left: (_) @local type: (_)? @type)
(augmented_assignment left: (_) @local)
(named_expression name: (_) @local)
(for_in_clause left: (_) @local)
(for_statement left: (_) @local) @statement
(with_statement (with_clause (with_item (as_pattern alias: (_) @local)))) @statement
(except_clause (as_pattern alias: (_) @local)) @statement
(case_pattern (dotted_name . (identifier) @local .))
(global_statement (identifier) @local (#set! global))

(keyword_argument name: (_) @label)
