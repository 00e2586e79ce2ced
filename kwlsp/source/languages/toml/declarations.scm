(table . [(bare_key) (quoted_key) (dotted_key)] @name) @entry
(table_array_element . [(bare_key) (quoted_key) (dotted_key)] @name) @entry
(pair . [(bare_key) (quoted_key) (dotted_key)] @name) @entry
