"""Keyword files in many layouts, each made for any list of names."""

from itertools import groupby

SUBJECT = "src/net/pool.py"
DOCS = "./pool.py_docs.md"
TITLE = f"# Keywords: {SUBJECT}\n\n"
FOOTER = "\n---\n\n*Written by a tool on 2024-03-01*\n"
STATISTICS = "\n## Statistics\n\n- **Functions**: 3\n- **Longest**: Connection\n- **File**: pool.py\n"
INFORMATION = f"## File Information\n\n- **File**: `{SUBJECT}`\n- **Owner**: network team\n- **Size**: 812 bytes\n\n"


def standard_page(groups, subject=SUBJECT, arrow="→"):
    """The most common layout. `groups` maps a title to its names."""
    folder, _, name = subject.rpartition("/")
    docs = f"{name}_docs.md"
    lists = "".join(
        f"\n### {title}\n\n" + "".join(f"- **`{word}`**: [{docs}](./{docs})\n" for word in words)
        for title, words in groups.items()
    )
    return (
        f"# Keyword Index: `{subject}`\n\n## File Information\n\n"
        f"- **Original File**: [{subject}]({'../' * (subject.count('/') + 1)}{subject})\n"
        f"- **Documentation**: [`{docs}`](./{docs})\n- **Folder**: `{folder or 'root'}`\n\n## Keywords Extracted\n\n"
        f"This file contains the following key identifiers, symbols, and concepts:\n\n{lists}\n\n"
        f"## Keyword {arrow} Section Map\n\nThese sections say more:\n\n"
        "- **Original Source**: The code\n- **Testing & Usage**: How to run it\n\n---\n\n*Written by a tool*\n"
    )


def each(unit, top=f"{TITLE}## Keywords\n\n", bottom=FOOTER):
    return lambda names: top + "".join(unit.format(name, n=n + 1, docs=DOCS) for n, name in enumerate(names)) + bottom


def lettered(unit, letter="### {}\n\n", top=f"{TITLE}## Keywords (A-Z)\n\n", bottom=STATISTICS):
    def page(names):
        groups = groupby(names, key=lambda name: name[0].upper())
        return top + "".join(each(unit, letter.format(key), "\n")(list(words)) for key, words in groups) + bottom

    return page


def kinds(unit, title="### {}\n\n", top=f"{TITLE}{INFORMATION}## Keywords by Kind\n\n", titles=("Classes", "Imports")):
    def page(names):
        halves = names[: len(names) // 2], names[len(names) // 2 :]
        groups = [(text, half) for text, half in zip(titles, halves, strict=True) if half]
        return top + "".join(each(unit, title.format(text), "\n")(half) for text, half in groups) + FOOTER

    return page


def run(unit, joiner=", ", top=f"{TITLE}## Keywords\n\n"):
    return lambda names: top + joiner.join(map(unit.format, names)) + "\n" + FOOTER


def table(head, row):
    rule = "|" + "---|" * (head.count("|") - 1)
    return each(f"{row}\n", f"{TITLE}| Property | Value |\n|---|---|\n| Language | Python |\n\n{head}\n{rule}\n")


FIELDS = "- **Type**: function\n- **File**: [pool.py]({docs})\n- **Description**: Found on line {n}\n\n"

LAYOUTS = {
    "standard": lambda names: standard_page({"Identifiers": names} if names else {}),
    "bold bullets": each("- **{}**: Found in `pool.py`\n"),
    "bold bullets, free text": each("- **{}**: Word{n} tells what it does\n"),
    "bold bullets, colon inside": each("- **{}:** seen in this file\n"),
    "bold bullets with counts": each("- **{}** ({n} times)\n"),
    "bold bullets with arrows": lettered("- **{}** → [docs]({docs}#x)\n"),
    "bold bullets under letters": lettered("- **{}**: Identifier found in `pool.py`\n"),
    "bold bullets with anchors": lettered('- **{}** <a id="k{n}"></a>: class: x\n', "## {}\n\n", TITLE, ""),
    "bold bullets with fields": each("- **{}**\n  - Type: function\n  - **File**: `pool.py`\n"),
    "bold bullets under kinds": kinds("- **{}**: Used here, see [pool.py_docs.md]({docs})\n"),
    "bold bullets under topics": kinds("- **{}** - used here\n", titles=("Networking", "Error handling")),
    "bullets below header fields": each("- `{}`\n", f"{TITLE}- **Author**: Someone\n\n## Keywords\n\n"),
    "bullets below header lines": each("- {}\n", f"{TITLE}**Owner**: network\n**Module**: `net`\n\n", ""),
    "letters below counts": lettered("- **{}**: seen\n", top=f"{TITLE}- **Classes**: 3\n- **Owner**: network\n\n"),
    "headings below header lines": each("### {}\n\n" + FIELDS, f"{TITLE}**Owner**: network\n**Module**: `net`\n\n"),
    "bullets in a summary": each("- `{}`\n", f"{TITLE}## Keyword Summary\n\n"),
    "bullets and other parts": each("- `{}`\n", bottom="\n## License\n\nFree.\n\n## Purpose\n\n- **Goal**: speed\n"),
    "code bullets": each("* `{}` - a name\n"),
    "code bullets with kinds": lettered("- **`{}`** (struct)\n  - Appears here\n  - Docs: [view]({docs}#x)\n"),
    "code bullets with code kinds": each("- `{}` `function`\n"),
    "plain bullets": each("- {}\n", f"{TITLE}**Source**: `{SUBJECT}`\n**Count**: 11\n\n", ""),
    "plain bullets with notes": each("+ {} (function, line {n})\n"),
    "plain bullets with dashes": lettered("- {} — see the docs\n"),
    "numbered": each("{n}. **{}** - function\n"),
    "numbered plain": each("{n}) {}\n"),
    "task list": each("- [ ] `{}`\n"),
    "link text": each("- [{}]({docs}#x{n})\n"),
    "code link text": lettered("- [`{}`]({docs}#x{n}): function\n"),
    "bold link text": each("- **[{}]({docs})** (class)\n"),
    "nested under kinds": kinds("  - `{}`\n", "- **{}**\n"),
    "under bold lines": kinds("- `{}`\n", "**{}:**\n\n"),
    "under underlined kinds": kinds("- `{}`\n", "{}\n-------\n\n", f"Keywords: {SUBJECT}\n========\n\n"),
    "under decorated kinds": kinds("- `{}`\n", "### 🔧 {} (12)\n\n"),
    "headings": each("### {}\n\n" + FIELDS, f"{TITLE}{INFORMATION}## Keyword Index\n\n", STATISTICS),
    "headings at the top": each("## {}\n\n" + FIELDS, TITLE),
    "headings with ids": lettered("### {} {{#k{n}}}\n\n" + FIELDS, "## {}\n\n", TITLE),
    "headings with anchors": lettered('#### <a name="k{n}"></a> `{}`\n\nIn pool.py\n\n[Back to docs]({docs})\n\n'),
    "headings with prose": each("### {}\n\nFound in: `pool.py`\n\n"),
    "headings with rules": each("### {0}\n\n**Keyword**: `{0}`\n\n**Source File**: [pool.py]({docs})\n\n---\n\n"),
    "headings with kinds": each("### `{}` (function)\n\nLine {n}.\n\n"),
    "headings with files": each("### {}\n\n- [src/a{n}.ipynb](./a{n}_docs.md)\n- [LICENSE](./LICENSE_docs.md)\n\n"),
    "headings with tables": each("### {}\n\n| Type | Line |\n|---|---|\n| function | {n} |\n\n"),
    "headings with code": each("### {}\n\n```python\n# comment\n- x\n```\n\nIn the pool.\n\n"),
    "headings with pasted code": each("### {}\n\n- **Type**: macro\n- **Context**: `x\n## y\n\n * z\n`\n\n"),
    "headings under kinds": kinds("#### {}\n\n" + FIELDS),
    "headings with field lines": lettered(
        "### {}\n**Type**: Name\n**Context**: Variable\n\n", "## {}\n\n", TITLE, FOOTER
    ),
    "headings as their own ids": each("### {0} {{#{0}}}\n\nImport in pool.py\n\n**File**: [pool.py]({docs})\n\n"),
    "headings below a file heading": each(
        "### {}\n\n- **Occurrences**: {n}\n\n", f"{TITLE}## File: `{SUBJECT}`\n\nWords Found: 9\n\n## Keyword Index\n\n"
    ),
    "numbered headings": each("### {n}. {}\n\n" + FIELDS),
    "labelled headings": each("### Keyword: {}\n\n" + FIELDS),
    "table": table("| Keyword | Type | Docs |", "| `{}` | function | [docs]({docs}) |"),
    "table, name last": table("| # | Kind | Name |", "| {n} | class | {} |"),
    "table, name in the middle": table("| Line | Thing | Description |", "| {n} | **{}** | Does a thing |"),
    "table, empty cells": table("| Note | Symbol |", "|| [{}]({docs}) |"),
    "table without edges": each("{} | function\n", f"{TITLE}Term | Type\n--- | ---\n"),
    "code spans": run("`{}`"),
    "code spans with spaces": run("`{}`", " "),
    "code spans on several lines": run("`{}`", ",\n"),
    "code spans after a label": run("`{}`", top=f"{TITLE}**Functions**: "),
    "code spans in a bullet": run("`{}`", top=f"{TITLE}## Keywords\n\n- **Classes**: "),
    "words with commas": run("{}"),
    "bold words with dots": run("**{}**", " · "),
    "bold lines": each("**{}**: a name in the pool\n\n"),
    "bold lines with fields": each("**{}**\n- Type: function\n- Line: {n}\n\n"),
    "code lines": each("`{}` — function\n"),
    "wrapped in a bullet": run("`{}`", ",\n  ", f"{TITLE}## Keywords\n\n- **Classes**: "),
    "HTML list": each("<li><code>{}</code>: a name</li>\n", f"{TITLE}<ul>\n", "</ul>\n"),
    "definition list": each("{}\n: A name in the pool.\n\n"),
    "fenced words": each("{}\n", f"{TITLE}## Keywords\n\n```\n", "```\n"),
}

NAMES = {
    "ordinary": ["Connection", "MAX_IDLE", "acquire", "os.path", "release_all"],
    "like labels": ["A", "Count", "Description", "Field", "File", "Functions", "Keywords", "Notes", "Type", "x"],
    "underscores": ["Pool", "__init__", "_idle", "close", "size_"],
    "punctuated": ["@scope/pkg", "Pool::Slot", "net/pool.h", "node:fs", "wait-time", "连接池"],
    "one": ["acquire"],
    "two": ["Pool", "get"],
}
