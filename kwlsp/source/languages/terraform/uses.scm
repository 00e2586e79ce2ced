(comment) @comment
[(string_lit) (quoted_template) (heredoc_template)] @string
[(template_interpolation) (template_directive)] @code

(for_expr) @block
(for_intro (identifier) @local)

(attribute . (identifier) @label)
(block (identifier) @label)
(object_elem key: (_) @label)

(config_file (body (attribute . (identifier) @variable)))
(block . (identifier) @_ . (string_lit (template_literal) @module) (body (attribute . (identifier) @input)) (#eq? @_ "module"))
