import pytest

from tests.generate.books import read

SOURCE = "class Cart:\n    def total(self): ...\ndef add(): ...\ndef pay(): ...\ndef _log(): ...\nLIMIT = 1\n"
PAGE = "docs/cart.py_kw.md"


def missing(kwlsp, fixture, *words):
    return [each["message"] for each in kwlsp(fixture, "check", "--format", "json", *words).json]


def test_it_is_reported_on_request_and_once_a_page(make, kwlsp):
    fixture = make(f"--- cart.py\n{SOURCE}--- book cart.py: add\n")
    assert missing(kwlsp, fixture) == []
    [message] = missing(kwlsp, fixture, "--select", "missing-keyword")
    assert "lacks 'Cart', 'pay', which" in message
    fixture.write("kwlsp.toml", "severity.missing-keyword = 'hint'\n")
    assert (missing(kwlsp, fixture), kwlsp(fixture, "check").status) == ([message], 0)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.go", "package a\nfunc Open() {}\nfunc shut() {}\ntype t struct{}\nfunc (x t) Method() {}\n"),
        ("a.rs", "pub(crate) fn Open() {}\nfn shut() {}\n"),
        ("a.java", "@Deprecated\npublic class Open { public class Inner {} }\nclass Shut {}\n"),
        ("a.ts", "export function Open() { shut }\nfunction shut() {}\nexport const x = shut();\n"),
        ("a.js", "function Open() {}\nfunction shut() {}\nmodule.exports = {\n  Open,\n};\n"),
        ("a.js", "function Open() {}\nfunction _shut() {}\n"),
        ("a.cpp", "namespace n { void Open(); namespace detail { void f(); } }\nstatic void shut() {}\nclass Ahead;\n"),
    ],
)
def test_private_names_are_not_missed(make, kwlsp, name, text):
    [message] = missing(kwlsp, make(f"--- {name}\n{text}--- book {name}: {name}\n"), "--select", "missing-keyword")
    assert "lacks 'Open', which" in message


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ("- **`Cart`**: [docs](./cart.py_docs.md#cart)\n- **`add`**: adds one\n",
         "- **`pay`**: [docs](./cart.py_docs.md)\n"),
        ("### Classes\n\n- `Cart`\n\n### Functions\n\n- `add()` - adds one\n", "- `pay()`\n"),
        ("### add\n\n- **Type**: Function\n- **Note**: adds\n\n### Cart\n\n- **Type**: Class\n- **Note**: a cart\n\n",
         "### pay\n\n- **Type**: Function\n\n"),
        ("| Keyword | Type | Note |\n| --- | --- | --- |\n| `add` | function | adds |\n| `Cart` | class | a cart |\n",
         "| `pay` | function | |\n"),
    ],
)  # fmt: skip
def test_the_unsafe_fix_follows_the_layout(make, kwlsp, before, added):
    page = f"# Keywords: cart.py\n\n## Keywords\n\n{before}"
    fixture = make(f"--- cart.py\n{SOURCE}--- {PAGE}\n{page}")
    kwlsp(fixture, "check", "--select", "missing-keyword", "--fix")
    assert read(fixture, PAGE) == page
    assert missing(kwlsp, fixture, "--select", "missing-keyword", "--unsafe-fixes") == []
    assert (added in read(fixture, PAGE), read(fixture, PAGE).replace(added, "")) == (True, page)
