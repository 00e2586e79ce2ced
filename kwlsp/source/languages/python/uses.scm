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
(typed_parameter . (identifier) @local type: (_) @type)
(typed_parameter . (list_splat_pattern (_) @local) type: (_) @type (#set! variadic))
(typed_default_parameter name: (_) @local type: (_) @type)
(assignment left: (_) @local type: (_)? @type right: (_)? @value)
(named_expression name: (_) @local value: (_) @value)
(for_in_clause left: (_) @local right: (_) @iterable)
(for_statement left: (_) @local right: (_) @iterable) @statement
(with_statement (with_clause (with_item (as_pattern . (_) @value alias: (_) @local))) (#set! methods "__enter__")) @statement
(except_clause (as_pattern . (_) @type alias: (_) @local)) @statement
(global_statement (identifier) @local (#set! global))
(case_pattern (dotted_name . (identifier) @local .))
(keyword_pattern . (identifier) @key . (dotted_name . (identifier) @local .)? @keyed) @entry
(as_pattern (case_pattern (class_pattern . (_) @type)) (identifier) @local)
(match_statement subject: (_) @value body: (_ (case_clause . (case_pattern) @target)))
(class_pattern . (_) @type) @variant
[(pattern_list) (tuple_pattern) (list_pattern) (tuple) (expression_list)] @tuple

(attribute object: (_) @object attribute: (_) @name) @member
(call function: (_) @callee arguments: (argument_list) @arguments) @call
(call function: (_) @callee arguments: (generator_expression) @trailing) @call
(call function: (_) @_ arguments: (_ . (_) @type . (_) @object) (#match? @_ "^(\\w+\\.)?cast$")) @typed
(keyword_argument name: (_) @label @keyword value: (_) @object) @same
(subscript value: (_) @object (#set! methods "__getitem__")) @operator
(subscript value: (_) @object subscript: (slice) @_) @same
(await (_) @object (#set! methods "__await?")) @operator
(parenthesized_expression) @same
(assignment right: (_) @object) @same
(named_expression value: (_) @object) @same
(boolean_operator left: (_) @object "or" right: (_) @other) @same
(binary_operator left: (_) @object "|" right: (_) @other) @same
(conditional_expression . (_) @object (_) @other .) @same
[(list) (set)] @list
(list_splat (_) @object (#set! methods "__iter__ __next__")) @operator
([(list_comprehension body: (_) @object) (set_comprehension body: (_) @object) (generator_expression body: (_) @object)] @same
  (#set! wrap "list"))
(lambda parameters: (_)? @parameters body: (_) @body) @function
(function_definition body: (_) @body) @function
(return_statement (_) @object) @return

(if_statement condition: (_) @condition consequence: (_) @then) @if
(elif_clause condition: (_) @condition consequence: (_) @then) @if
(while_statement condition: (_) @condition body: (_) @then) @if
(conditional_expression . (_) @then . (_) @condition) @if
(assert_statement . (_) @condition) @if
(not_operator) @not
(boolean_operator "and") @and
(boolean_operator "or") @or
(call function: (_) @guard arguments: (argument_list . (_) @subject .)) @test
(call function: (_) @_ arguments: (argument_list . (_) @subject . (_) @type) (#eq? @_ "isinstance")) @test
(match_statement subject: (_) @subject) @switch
(case_clause . (case_pattern (class_pattern . (_) @type))) @case
