(config_file (body (block . (identifier) @type . (_) @first . (_) @second) @block))
(config_file (body (block . (identifier) @type (body (attribute . (identifier) @name . (_) @value) @attribute))))
