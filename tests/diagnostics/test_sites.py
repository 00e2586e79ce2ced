"""Links in a MkDocs or Jekyll site are judged as the built site would serve them."""

import pytest

FILES = "--- docs/img/a.png\n--- docs/tides.md\n# Tides\n--- docs/boats/README.md\n--- lib/op.py\n"


def broken(kwlsp, fixture, page):
    result = kwlsp(fixture, "check", page, "--format", "json")
    return [finding["target"] for finding in result.json]


@pytest.mark.parametrize(
    ("settings", "working", "dead"),
    [
        ("mkdocs.yml\nsite_name: Port", "/img/a.png /tides/#tides ../tides/ /boats/ /lib/op.py", "/img/b.png /winds/"),
        ("mkdocs.yml\nsite_url: https://example.org/port/", "/port/img/a.png", "/other/img/a.png /tides/#ebb"),
        ("docs/mkdocs.yaml\ndocs_dir: '.' # here", "/img/a.png", "../tides.md"),
        ("mkdocs.yml\ndocs_dir: manual", "tides.md", "/img/a.png tides.html"),
        ("docs/_config.yml\ntitle: Port", "tides.html tides /tides.html#tides boats/index.html", "winds.html"),
        ("_config.yml\nsource: docs\nbaseurl: /port", "/port/tides/ /img/a.png", "tides.html#ebb ../tides.html"),
    ],
)
def test_addresses_of_the_built_site(make, kwlsp, settings, working, dead):
    links = " ".join(f"[a]({target})" for target in f"{working} {dead}".split())
    fixture = make(f"{FILES}--- {settings}\n--- docs/page.md\n{links}\n")
    assert broken(kwlsp, fixture, "docs/page.md") == dead.split()


@pytest.mark.parametrize(("settings", "status"), [("mkdocs.yml", 0), ("some-other-site.toml", 1)])
def test_no_safe_fix_gives_a_link_another_root(make, kwlsp, settings, status):
    fixture = make(f"{FILES}--- {settings}\n--- book lib/op.py: op\n--- docs/index.md\n![a](/img/a.png)\n")
    (fixture.folder / ".git").mkdir()
    assert kwlsp(fixture, "check", "docs/index.md", "--fix").status == status
    assert (fixture.folder / "docs/index.md").read_text() == "![a](/img/a.png)\n"


ATTRIBUTES = "Tie up.\n{: #moor }\n\n*Now*{ .loud #cast-off } ![x](img/a.png){id=buoy} `{: #code }` {{#mustache}}x"


@pytest.mark.parametrize(
    ("settings", "dead"),
    [
        ("mkdocs.yml\nmarkdown_extensions: [attr_list]", "code"),
        ("mkdocs.yml\nmarkdown_extensions:\n  - pymdownx.extra", "code"),
        ("mkdocs.yml\nextra:\n  a: 1\n# attr_list", "moor cast-off buoy code"),
        ("_config.yml", "code"),
        ("other.yml", "moor cast-off buoy code"),
    ],
)
def test_the_ids_of_attribute_lists(make, kwlsp, settings, dead):
    links = " ".join(f"[a](rules.md#{name})" for name in ("moor", "cast-off", "buoy", "code"))
    fixture = make(f"--- {settings}\n--- docs/rules.md\n{ATTRIBUTES}\n--- docs/page.md\n{links}\n")
    assert broken(kwlsp, fixture, "docs/page.md") == [f"rules.md#{name}" for name in dead.split()]


def test_the_slugs_of_mkdocs(make, kwlsp):
    page = "# Café & Bar\n# Fees\n# Fees\n[a](#cafe-bar) [b](#fees_1) [c](#fees_2) [d](#fees-1)\n"
    assert broken(kwlsp, make(f"--- mkdocs.yml\n--- docs/page.md\n{page}"), "docs/page.md") == ["#fees_2"]


@pytest.mark.parametrize(
    ("plugins", "dead"),
    [("[autorefs]", "port.Crane"), ("\n  - mkdocstrings:\n      x: 1", ""), ("[search]", "dues tides port.Crane")],
)
def test_cross_references(make, kwlsp, plugins, dead):
    page = "[a][dues] [b][tides] [c][port.Crane] [d][gone]\n\n## Dues\n\n[gone]: gone.md\n"
    fixture = make(f"{FILES}--- mkdocs.yml\nplugins: {plugins}\n--- docs/page.md\n{page}")
    assert broken(kwlsp, fixture, "docs/page.md") == [*dead.split(), "gone.md"]


def test_a_templates_address_is_not_checked(make, kwlsp):
    page = """[a]({{site.baseurl}}/x.html) <img src="{{ '/a.png' | relative_url }}"> [b](x.html)\n"""
    assert broken(kwlsp, make(f"--- _config.yml\n--- page.md\n{page}"), "page.md") == ["x.html"]
