"""A page's chain (subject, docs page, origin), read on demand."""
