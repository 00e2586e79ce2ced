"""Reads what a page of a book says. Nothing here does I/O.

A keyword file is cut into sections and blocks (`blocks`), each of which may start with a name (`names`). Some of the
names may be entries (`candidates`), and the page's own layout decides which are (`layout`). `keywords` is the way in.
"""
