(function_definition name: (_) @name body: (_) @body) @function
(declaration_command ["export" "readonly" "declare"] (variable_assignment)) @wrapper
; A variable is global wherever it is set, but one that a function sets is rarely used elsewhere.
(variable_assignment name: (variable_name) @name) @variable
(declaration_command "export" (variable_assignment name: (variable_name) @name) @variable @_ (#set! global))
; `NAME=value command` sets nothing in the script.
(command (variable_assignment name: (_) @name) @variable @ignore)

(command name: (_) @_ . argument: (_) @module (#any-of? @_ "source" ".") (#set! member "*"))
