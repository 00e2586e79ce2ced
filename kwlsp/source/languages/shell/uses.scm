(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string
[(expansion) (simple_expansion) (command_substitution)] @code

(function_definition) @block

(declaration_command ["local" "declare" "typeset"] [(variable_name) @local (variable_assignment name: (_) @local)])
(for_statement variable: (_) @local) @statement

(command argument: (word) @label)
