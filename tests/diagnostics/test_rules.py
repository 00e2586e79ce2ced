import pkgutil
from pathlib import Path

from kwlsp.diagnostics import rules
from tests.diagnostics.book import CODES


def test_each_rule_has_a_code_and_each_code_a_rule():
    assert {module.name.replace("_", "-") for module in pkgutil.iter_modules(rules.__path__)} == set(CODES)


def test_each_code_is_documented():
    manual = (Path(__file__).parents[2] / "docs/findings.md").read_text(encoding="utf-8")
    assert [code for code in CODES if f"\n## {code}\n" not in manual] == []
