"""Reads the markup of doc comments into one model, `model.DocComment`, and writes that model out again.

`markup.Markup` is the reader, and a notation is one value of it. The notations are in `plain`, `markdown`, `rest`,
`tags`, `doxygen` and `xml`, and a language chooses one in its `docs.py`.

Real comments mix notations and seldom follow a specification, so the reader is lenient, and what it does not know stays
text. A CommonMark parser would take `__init__` for bold and `List<T>` for HTML.
"""
