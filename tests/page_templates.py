"""Pages in the most common layout."""

import posixpath


def keyword_page(subject, names, book="docs"):
    folder, name = posixpath.split(subject)
    up = "../" * (subject.count("/") + book.count("/") + 1)
    docs = f"{name}_docs.md"
    entries = "".join(f"- **`{each}`**: [{docs}](./{docs})\n" for each in names)
    return (
        f"# Keyword Index: `{subject}`\n\n## File Information\n\n"
        f"- **Original File**: [{subject}]({up}{subject})\n"
        f"- **Documentation**: [`{docs}`](./{docs})\n"
        f"- **Folder**: `{folder or 'root'}`\n\n"
        f"## Keywords Extracted\n\n### Identifiers\n\n{entries}\n"
        "## Keyword → Section Map\n\n"
        "- **Original Source**: the text itself\n"
        "- **Architecture & Design**: how it fits in\n"
    )


def docs_page(subject, text):
    return (
        f"# Documentation: `{subject}`\n\n## File Metadata\n\n- **Path**: `{subject}`\n\n"
        f"## Original Source\n\n```\n{text}\n```\n\n"
        "## High-Level Overview\n\nCanned words about any file.\n\n"
        "## Architecture & Design\n\nMore of them.\n"
    )
