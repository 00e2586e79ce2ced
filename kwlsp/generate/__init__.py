"""Writes a book, and keeps it up to date. `run.generate` is the way in.

A run finds the files to document (`subjects`), parses each into an outline (`outline`), and links their imports
(`graph`). It then makes the text of each page (`file_pages`, `folder_pages`, `keyword_indexes`), and writes what
differs (`updating`).
"""
