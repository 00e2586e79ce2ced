[(comment) (uninterpreted)] @comment
[(string) (heredoc_body) (regex) (string_array) (subshell)] @string
(interpolation) @code
(hash_key_symbol) @label

[(method) (singleton_method) (block) (do_block) (lambda) (program)] @block

[(method_parameters) (block_parameters) (lambda_parameters)] @local
(assignment left: [(identifier) (left_assignment_list)] @local right: (_) @value)
(assignment left: [(constant) (instance_variable)] @target right: (_) @value)
(operator_assignment left: (identifier) @local)
(exception_variable (identifier) @local)
(for pattern: (_) @local)

(scope_resolution name: (_) @name) @path
(call receiver: (_)? @object method: (_) @name arguments: (_)? @arguments) @call
(call receiver: [(constant) (scope_resolution)] @type method: (_) @_ @_name @_method arguments: (_)? @_list (#eq? @_ "new")) @typed
