"""What a name or a link refers to.

A keyword file lists names (its entries) from one file, its subject. That may be another page. The source file at the
end of this chain is the origin. If the origin is missing, the copy that its docs page embeds is read in its place.

`cursor` finds what is at an offset, and `lookup` turns that into a `Resolution`: a link through `destinations`, and a
name through `names`. For a name that another file declares, `evaluator` follows the expression around it, and asks
`imports`, `includes` or `global_names`, as the language requires. These pass a `Referent` among themselves.
"""
