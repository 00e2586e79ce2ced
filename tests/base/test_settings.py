import pytest

from kwlsp.base.settings import ExcludeList, Settings, load


def test_later_sources_win_and_severities_merge(make):
    fixture = make("""
        --- pyproject.toml
        [tool.kwlsp]
        max-symbols = 1
        exclude = ["old/"]
        severity = { mojibake = "off", broken-link = "hint" }
        --- kwlsp.toml
        max-symbols = 2
        inlay-hints = false
    """)
    assert load(fixture.root).max_symbols == 2
    loaded = load(
        fixture.root, options={"kwlsp": {"maxSymbols": 3}}, editor={"severity": {"broken-link": "error"}, "path": "x"}
    )
    severity = {**Settings().severity, "mojibake": "off", "broken-link": "error"}
    assert loaded == Settings((ExcludeList(("old/",)),), severity, max_symbols=3, inlay_hints=False)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("max-symbol = 3", "unknown setting 'max-symbol'; did you mean 'max-symbols'?"),
        ("max-symbols = true", "max-symbols must be a whole number above 0, not True"),
        ("max-symbols = 0", "max-symbols must be a whole number above 0, not 0"),
        ("exclude = [1]", "exclude must be a list of gitignore patterns, not [1]"),
        ("exclude = ['../a']", "which cannot start with ../, not ['../a']"),
        ("generate.exclude = ['a']", "exclude is not a setting of generate; move it above [generate]"),
        ("inlay-hints = 'no'", "inlay-hints must be true or false, not 'no'"),
        ("severity.broken-lnk = 'off'", "unknown finding code 'broken-lnk'; did you mean 'broken-link'?"),
        ("severity.mojibake = 'warn'", "did you mean 'warning'?"),
    ],
)
def test_a_bad_value_is_named_and_keeps_the_default(make, line, said):
    loaded = load(make(f"--- kwlsp.toml\n{line}\nsource-files = true").root)
    assert loaded == Settings(source_files=True, problems=loaded.problems)
    assert [problem.startswith("kwlsp.toml: ") and problem.endswith(said) for problem in loaded.problems] == [True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_as_windows_saves_it(make, encoding):
    fixture = make("")
    fixture.write("kwlsp.toml", '# é\r\nexclude = ["café"]\r\n'.encode(encoding))
    assert load(fixture.root).exclude == (ExcludeList(("café",)),)


def test_a_broken_file_stops_the_command_line(make, kwlsp):
    ran = kwlsp(make("--- kwlsp.toml\nexclude = [\n--- book g.py: x"), "index")
    assert ran.status == 2
    assert "kwlsp.toml cannot be read" in ran.err


def test_a_broken_pyproject_that_is_not_about_kwlsp_is_ignored(make):
    assert load(make("--- pyproject.toml\n[[[").root).problems == ()
