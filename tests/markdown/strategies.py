from hypothesis import strategies

PIECES = [
    *"[]()<>`*_#!|\\&:=-\"' \t\n\0é😀",
    *("](", "[a](b.md)", "![i](p.png)", "[r]", "[r]: ", "[^f]", "[^f]: ", "[a][u]", "[]", "&amp;", "x", "a.md#b"),
    *("\n\n", "\n> ", "\n- ", "\n1. ", "[ ] ", "\n# ", "\n### ", "\n---\n", "\n===\n", "\n```\n", "\n|-|-|\n", "**"),
    *("<a href=", "<b id='k'>", "<!--", "-->", "{#k}", "http://h", "www.", "a@b.c", "~~", "$", "+", "\n    ", ", "),
    *("<h2>", "</h2>", "<img srcset=", "$$", "\n!!! note"),
]

texts = pages = strategies.lists(strategies.sampled_from(PIECES), max_size=25).map("".join)
