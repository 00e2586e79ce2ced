"""Finds what is wrong with a page, and repairs it.

`engine` runs the `rules` on one page, `check_pages` runs it on many, and `fixing` writes the fixes.
"""
