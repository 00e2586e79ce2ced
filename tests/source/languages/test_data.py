import json

import pytest

from kwlsp.source.keys import MAX_KEY_DEPTH, MAX_KEYS
from kwlsp.source.languages.yaml.declarations import MAX_READ
from tests.source.reading import check_uses, declared, shown, source


def paths(suffix, text):
    return [line.removeprefix("key ").removesuffix(" file") for line in declared(suffix, text)]


def test_json_keys_have_their_path_and_a_list_repeats_none():
    text = """
        { // "hidden": 1
          "tides": [{"port": "a: b"}, {"port": "c", "depth": {"low": -1.5e3}},],
          "say \\"hi\\"": null }"""
    assert paths("json", text) == ["tides", "tides.port", "tides.depth", "tides.depth.low", 'say \\"hi\\"']


def test_json_that_is_cut_short_keeps_its_keys():
    assert paths("json", '{"a": {"b": 1, "c": [') == ["a", "a.b", "a.c"]


def test_yaml_keys_nest_by_indentation_and_by_brackets():
    text = """
        ports:
        - name: north # note: no key
          "odd key": &cold {low: 1, high: [{tide: "a, b: {c}"}]}
        - <<: *cold
          url: http://example.org:80
        check: ["a", "${b}"]
        ---
        again:
    """
    inner = ["ports.odd key", "ports.odd key.low", "ports.odd key.high", "ports.odd key.high.tide"]
    assert paths("yml", text) == ["ports", "ports.name", *inner, "ports.url", "check", "again"]


@pytest.mark.parametrize("value", ["|\n  no: 1\n\n  no: 2", "\n  - >-\n    no: 1", '"one\nno: two"', "\n  |\n  no: 1"])
def test_the_lines_of_a_yaml_scalar_hold_no_keys(value):
    assert paths("yaml", f"first: {value}\nlast: 1") == ["first", "last"]


def test_a_yaml_template_has_its_keys():
    text = "spec:\n  {{- if .Values.on }}\n  size: {{ .Values.size }}\n  {{- end }}\n  kind: a\n"
    assert paths("yaml", text) == ["spec", "spec.size", "spec.kind"]


def test_each_part_of_a_toml_key_is_declared_once():
    text = """
        title = "x = 1"
        [tool."my lint"]
        rules.on = { fast = true }
        [[tool.job]]
        name = 1
        [[tool.job]]
        name = 2
    """
    rules = ["tool.my lint.rules", "tool.my lint.rules.on", "tool.my lint.rules.on.fast"]
    assert paths("toml", text) == ["title", "tool", "tool.my lint", *rules, "tool.job", "tool.job.name"]


def test_a_key_is_shown_with_its_value_and_its_comment():
    assert shown("yml", "a:\n  # Who may dock.\n  boats:\n    - skiff\n  b: 1", "boats") == (
        "boats:\n  - skiff",
        "Who may dock.",
    )
    assert shown("toml", "# Tides.\n[sea]\nlow = 1\n\n# Rocks.\n[land]", "sea") == ("[sea]\nlow = 1", "Tides.")
    assert shown("json", json.dumps({"a": list(range(99))}, indent=1), "a")[0].endswith("5,\n …")


def test_of_too_many_keys_the_deepest_are_left_out():
    data = {f"part{number}": {f"key{inner}": 0 for inner in range(50)} for number in range(200)}
    declarations = source("json", json.dumps(data)).declarations
    assert len(declarations) == MAX_KEYS
    assert [key.name for key in declarations if not key.scope] == list(data)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("json", '{"a":' * 500),
        ("yml", "".join(" " * depth + "a:\n" for depth in range(500))),
        ("toml", "a." * 99 + "a=1"),
    ],
    ids=["json", "yml", "toml"],
)
def test_keys_are_read_to_a_stated_depth(suffix, text):
    assert len(source(suffix, text).declarations) == MAX_KEY_DEPTH


def test_a_value_refers_to_nothing():
    check_uses("yml", '«key|NAME»: «plain|TEXT» "«quoted|STRING»" # «note|COMMENT»')
    check_uses("toml", '«key|NAME» = "«quoted|STRING» # a" # «note|COMMENT»')
    check_uses("json", '{"«key|NAME»": "«quoted|STRING»"}')


@pytest.mark.parametrize("layout", ["first:\n- {}\nmore: 1\nlast: 2\n", "{{first: [{}], more: 1, last: 2}}"])
def test_only_the_start_of_a_long_yaml_file_is_read(layout):
    assert [key.name for key in source("yml", layout.format("x" * MAX_READ)).declarations] == ["first"]
