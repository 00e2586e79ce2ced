"""What a newcomer learns from the folder pages: what the project is, where it starts, and what matters in it."""

import re

import pytest

from kwlsp.generate.readme import introduction
from kwlsp.generate.updating import EDITED
from tests.generate.books import afresh, append, contents, read, reasons

MONOREPO = """
    --- package.json
    {"private": true, "workspaces": ["packages/*"]}
    --- README.md
    # Kiln [![build](https://example.com/b.svg)](https://example.com)

    ## Sponsors

    Many people pay for this work.
    --- .github/ci.yml
    on: push
    --- packages/kiln/package.json
    {"name": "kiln", "description": "Fires pots.", "main": "dist/index.js", "bin": {"fire": "dist/cli.js"},
     "dependencies": {"@kiln/clay": "*", "@kiln/glaze": "*", "left-pad": "1"}}
    --- packages/kiln/src/index.ts
    import { knead, Lump as Piece } from "@kiln/clay";
    --- packages/kiln/src/cli.ts
    import { knead } from "@kiln/clay";
    --- packages/kiln/src/template/package.json
    {"name": "starter", "dependencies": {"kiln": "*"}}
    --- packages/glaze/package.json
    {"name": "@kiln/glaze", "dependencies": {"@kiln/clay": "*"}, "peerDependencies": {"kiln": "*"}}
    --- packages/glaze/README.md
    # Glaze

    > Makes pots shine. And more.
    --- packages/clay/package.json
    {"name": "@kiln/clay", "description": "@kiln/clay", "main": "dist/index.js"}
    --- packages/clay/src/index.ts
    export * from "./hands";
    export { Block as Lump } from "./block";
    --- packages/clay/src/hands.ts
    export * from "./index";
    export function knead() {}
    export function rest() {}
    --- packages/clay/src/block.ts
    export class Block {}
    --- packages/demo/package.json
    {"name": "demo", "private": true, "dependencies": {"kiln": "*"}}
    --- tests/sample/package.json
    {"name": "sample"}
"""


def shown(fixture, page):
    """The page's text without its checksums and link targets."""
    return re.sub(r" <!-- \w+ -->|\n%% \w+|(?<=\])\([^()]*\)|\bp[0-9a-f]{8}", "", read(fixture, page))


def section(fixture, page, title):
    return shown(fixture, page).partition(f"## {title}\n\n")[2].partition("\n\n##")[0].partition("\n\n<!--")[0]


@pytest.fixture
def kiln(make, kwlsp):
    fixture = make(MONOREPO)
    assert kwlsp(fixture, "generate").status == 0
    return fixture


def test_the_front_page_of_a_monorepo(kiln, kwlsp):
    assert "\n\n`kiln`: Fires pots.\n\n" in shown(kiln, "docs/index.md")
    assert section(kiln, "docs/index.md", "Entry Points").splitlines() == [
        "- The package `kiln` starts in [packages/kiln/src/index.ts].",
        "- The command `fire` starts in [packages/kiln/src/cli.ts].",
    ]
    diagram, _, packages = section(kiln, "docs/index.md", "Packages").split("\n\n")
    assert diagram.splitlines()[2:-1] == ['["@kiln/glaze"] --> ["@kiln/clay"]', '["kiln"] --> ["@kiln/glaze"]']
    assert packages.splitlines() == [
        "- [**kiln**] ([src/index.ts]) Fires pots.",
        r"- [**\@kiln/clay**] ([src/index.ts]) Most used: `knead`.",
        r"- [**\@kiln/glaze**] Makes pots shine.",
        "- [**demo**] (private)",
    ]
    assert section(kiln, "docs/index.md", "Subfolders").splitlines() == [
        "- [packages/] Packages: `@kiln/clay`, `demo`, `@kiln/glaze` and more.",
        "- [tests/]",
        "- [.github/]",
    ]
    assert section(kiln, "docs/packages/clay/index.md", "Most Used") == "- `knead` in [src/hands.ts]"
    assert kwlsp(kiln, "check", "--strict", "--format", "json").json == []


def test_importers_are_seen_through_reexports(kiln):
    importers = section(kiln, "docs/packages/clay/src/block.ts_docs.md", "Imported By")
    assert importers.splitlines() == ["- [packages/clay/src/index.ts]", "- [packages/kiln/src/index.ts]"]
    assert "packages/kiln/src/cli.ts" in section(kiln, "docs/packages/clay/src/hands.ts_docs.md", "Imported By")


def test_a_changed_arrow_is_an_edit(kiln, generate):
    kiln.write("docs/index.md", read(kiln, "docs/index.md").replace('["kiln"]', '["the kiln"]'))
    assert reasons(generate(kiln), "kept") == {"docs/index.md": EDITED}


@pytest.mark.parametrize(
    ("files", "starts"),
    [
        (
            '--- Cargo.toml\n[package]\nname = "kiln"\ndescription = "Fires\\npots."\n'
            '[[bin]]\nname = "fire"\npath = "app/go.rs"\n--- app/go.rs\n--- src/lib.rs\n',
            ["app/go.rs", "src/lib.rs"],
        ),
        (
            '--- pyproject.toml\n[project]\nname = "Big-Kiln"\ndescription = "Fires pots."\n'
            'scripts = { fire = "big_kiln.cli:main" }\n--- src/big_kiln/__init__.py\n--- src/big_kiln/cli.py\n',
            ["src/big_kiln/cli.py", r"src/big_kiln/\_\_init\_\_.py"],
        ),
    ],
)
def test_a_single_package(make, kwlsp, files, starts):
    fixture = make(files)
    kwlsp(fixture, "generate")
    assert "\n\nFires pots.\n\n" in shown(fixture, "docs/index.md")
    assert re.findall(r"\[(.*)\]", section(fixture, "docs/index.md", "Entry Points")) == starts
    assert "Packages" not in shown(fixture, "docs/index.md")


@pytest.mark.parametrize("text", ["{", "[]", '{"name": 1, "bin": [2], "dependencies": "x", "description": {}}'])
def test_a_broken_manifest_says_nothing(make, kwlsp, text):
    fixture = make(f"--- package.json\n{text}\n")
    assert kwlsp(fixture, "generate").status == 0
    assert re.findall("^## .*", shown(fixture, "docs/index.md"), re.MULTILINE) == ["## Files"]


def test_a_manifests_escapes_leave_the_page_text(make, generate):
    odd = r"\u0000\ud800\u001b[32m"
    fixture = make(f'--- package.json\n{{"name": "a{odd}", "description": "Fires{odd} pots.", "bin": "{odd}/a"}}\n')
    assert (generate(fixture).status, generate(fixture, "--check").status) == (0, 0)
    assert "\nFires pots.\n" in shown(fixture, "docs/index.md")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".gitignore", "/packages/kiln/package.json"),
        (".gitattributes", "packages/kiln/package.json filter=git-crypt"),
        ("kwlsp.toml", "exclude = ['packages/kiln/package.json']"),
    ],
)
def test_a_manifest_without_pages_is_not_quoted(kiln, generate, name, text):
    kiln.write(name, text)
    assert generate(kiln).status == 0
    assert not any(b"Fires" in page or b"`fire`" in page for page in contents(kiln).values())


def test_a_manifest_is_masked_and_adds_no_markup(kiln, generate):
    manifest = (
        '{"name": "a\\"] --> b\\n```", "version": "planted", "scripts": {"x": "planted"}, "bin": {"x": "planted.js"},'
        ' "description": "Uses pg://ann:planted9@db <img src=x>", "dependencies": {"kiln": "planted", "planted": "1"}}'
    )
    kiln.write("packages/demo/package.json", manifest)
    generate(kiln)
    page = shown(kiln, "docs/index.md")
    assert ("planted" in page, "ann:••••••••" in page, " <img" in page) == (False, True, False)
    assert '["a#34;#93; --#62; b #96;#96;#96;"] --> ["kiln"]' in page


@pytest.mark.parametrize(
    "files",
    [
        '--- a/a.h\nint hot();\nint cold();\n--- b.c\n#include "a/a.h"\nint b = hot();\n--- c.c\n#include "a/a.h"\n'
        "int c = hot() + cold();\n",
        "--- a/a.go\npackage a\nfunc hot() {}\nfunc cold() {}\n--- a/b.go\npackage a\nvar b = hot\n"
        "--- a/c.go\npackage a\nvar c = hot\n",
        "--- a/__init__.py\nfrom .a import *\n--- a/a.py\ndef hot(): ...\n--- b.py\nfrom a import hot\n"
        "--- c.py\nimport a\na.hot()\n",
    ],
)
def test_uses_count_however_a_language_imports(make, kwlsp, files):
    fixture = make(files)
    kwlsp(fixture, "generate")
    assert re.findall("`(.*)`", section(fixture, "docs/a/index.md", "Most Used")) == ["hot"]


@pytest.mark.parametrize(
    "readme",
    [
        "# Kiln\n\n[![a](b)](c) [![d](e)](f)\n\n[English](a) | [Deutsch](b)\n\nFires **pots** in [`Kiln<T>`](a).\n",
        '<h1 align="center">Kiln</h1>\n<p align="center"><img src="a"></p>\n<p>Fires <b>pots</b> in `Kiln<T>`.</p>\n',
        "Kiln\n====\n```\nnpm install the kiln\n\nand then run it\n```\n> Fires pots\n> in `Kiln<T>`.\n",
        "# Kiln\n\n**Note:** it has moved away.\n## Install\nRun the installer.\n## About\nFires pots in `Kiln<T>`.\n",
    ],
)
def test_a_readmes_introduction(readme):
    assert introduction(readme) == "Fires pots in `Kiln<T>`."


def test_a_file_without_names_has_no_keyword_file(shop, generate, kwlsp):
    assert "shop/__init__.py_kw.md" not in contents(shop)
    shop.write("shop/prices.py", "# Nothing yet.\n")
    generate(shop, "shop/cart.py")
    assert "prices.py_kw.md" in read(shop, "docs/shop/index.md")
    assert generate(shop).json["removed"] == ["docs/shop/prices.py_kw.md"]
    assert kwlsp(shop, "check", "--strict", "--format", "json").json == []
    assert contents(shop) == afresh(shop, kwlsp)


def test_a_book_without_any_name_need_not_be_generated_again(make, kwlsp):
    fixture = make("--- run.py\nprint(1)\n")
    assert "kwlsp generate" in kwlsp(fixture, "index").out
    kwlsp(fixture, "generate")
    assert "kwlsp generate" not in kwlsp(fixture, "index").out


def test_a_book_without_any_name_is_checked(make, kwlsp):
    fixture = make("--- run.py\nprint(1)\n--- lib/start.py\nprint(2)\n--- notes/keywords.md\n[mine](gone.md)\n")
    assert kwlsp(fixture, "check").status == 2
    kwlsp(fixture, "generate")
    assert not [name for name in contents(fixture) if name.endswith("_kw.md")]
    assert kwlsp(fixture, "check", "--strict", "--format", "json").json == []
    fixture.write("lib/start.py", "print(3)\n")
    fixture.write("lib/new.py", "print(4)\n")
    found = {(each["path"], each["code"]) for each in kwlsp(fixture, "check", "--format", "json").json}
    assert found == {("docs/lib/start.py_docs.md", "outdated-page"), ("docs/lib/sub.md", "undocumented-file")}


def test_an_edited_docs_page_keeps_the_keyword_file_that_it_links_to(shop, generate):
    append(shop, "docs/shop/prices.py_docs.md", "Mine.\n")
    shop.write("shop/prices.py", "")
    assert generate(shop).json["removed"] == []
