[(comment) (uninterpreted)] @comment
[(string) (heredoc_body) (regex) (string_array) (subshell)] @string
(interpolation) @code

[(method) (singleton_method) (block) (do_block) (lambda) (program)] @block

[(method_parameters) (block_parameters) (lambda_parameters)] @local
(assignment left: [(identifier) (left_assignment_list)] @local)
(operator_assignment left: (identifier) @local)
(exception_variable (identifier) @local)
(for pattern: (_) @local)

(hash_key_symbol) @label
