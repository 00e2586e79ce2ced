"""Who uses a declaration, and what implements it.

The index names the files that have its word, and the resolver judges each occurrence.
`search` finds uses, and `calls` arranges them as a call hierarchy. `subtypes` and `supertypes` relate types, with the
help of `extensions` and `implicit_interfaces`, and `implementations` adds the overrides of their members.
"""
