"""Links, headings and anchors of Markdown text. No I/O."""
