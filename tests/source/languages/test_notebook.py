import json

import pytest

from kwlsp.source.model import Role
from tests.source.reading import declared, imported, shown, source

CELLS = [
    ("markdown", '# Tides\n\nA "short" study.\n\n## Load "it"\n'),
    ("code", "!pip install sea\n%load_ext autotime\nimport sea as s\nfiles = !ls\nfor name in files:\n    !cat $name"),
    (
        "code",
        'def level(port="Brest", \\\n          at=0):\n'
        '    """The height in "m".\n\n    Low is 0."""\n    return s.h("\\\\")',
    ),
    ("code", "%%bash\nshell=1"),
    ("code", '%%time\nclass Gauge:\n\tunit = f"{\'é\'}\\""\nlast = 1'),
]


def notebook(cells=CELLS, split=True, language="python", **options):
    output = {"output_type": "stream", "text": ["printed = 1\n"]}
    listed = [
        {"cell_type": kind, "outputs": [output], "source": text.splitlines(keepends=True) if split else text}
        for kind, text in cells
    ]
    return json.dumps({"cells": listed, "metadata": {"kernelspec": {"language": language}}}, **options)


@pytest.fixture(params=[{"indent": 1}, {"indent": 2, "ensure_ascii": False}, {}, {"split": False}], ids=str)
def text(request):
    return notebook(**request.param)


def test_code_cells_and_headings_are_declared(text):
    assert declared("ipynb", text) == [
        "heading Tides file",
        'heading Tides.Load "it" file',
        "variable files",
        "function level",
        "class Gauge",
        "field Gauge.unit",
        "variable last",
    ]
    assert imported("ipynb", text) == [("sea", "", "s")]


def test_a_place_is_in_the_file(text):
    read = source("ipynb", text)
    assert read.named("level")[0].span.start == text.index("level")
    assert read.named('Load "it"')[0].span.of(text) == 'Load \\"it\\"'


def test_signatures_and_docs_hold_no_json(text):
    assert shown("ipynb", text, "level") == ('def level(port="Brest", at=0)', 'The height in "m".\n\nLow is 0.')
    assert shown("ipynb", text, "Tides") == ("# Tides", 'A "short" study.')
    assert source("ipynb", text).summary == 'A "short" study.'


def test_outputs_are_not_searched(text):
    read = source("ipynb", text)
    assert list(read.uses("printed")) == list(read.uses("cell_type")) == []
    roles = [[use.role for use in read.uses(word)] for word in ("study", "pip", "Brest", "port", "last")]
    assert roles == [[Role.TEXT], [Role.TEXT], [Role.STRING], [Role.LOCAL], [Role.NAME]]


def test_the_code_of_another_kernel_is_not_read():
    assert declared("ipynb", notebook([("markdown", "# A"), ("code", "x = 1")], language="R")) == ["heading A file"]


def test_an_unfinished_cell_spoils_no_other():
    cells = [("code", "first = 1"), ("code", 'print((1, """'), ("code", "def last(): pass")]
    assert declared("ipynb", notebook(cells)) == ["variable first", "function last"]


@pytest.mark.parametrize(
    "code",
    [
        'first = ("%d"\n    %n)',
        'first = "%d" \\\n    %n',
        "first = (a\n    != b)",
        'first = """\n%sql (\n"""',
        "%time first = load()",
        "if a:\n    %time first = load(\n        1)",
        "!echo it's (\nfirst = 1",
        "first = 1\nprint(first",
    ],
)
def test_a_magic_is_only_at_the_start_of_a_statement(code):
    assert declared("ipynb", notebook([("code", code), ("code", "last = 1")])) == ["variable first", "variable last"]


@pytest.mark.parametrize(
    ("metadata", "count"),
    [
        ({"kernelspec": {"language": "python"}, "language_info": {"name": "pyspark"}}, 1),
        ({"kernelspec": {"language": ""}}, 1),
        ({"language_info": {"name": "scala"}, "kernelspec": {"language": "Python"}}, 0),
    ],
)
def test_the_kernel_says_whether_the_code_is_python(metadata, count):
    text = json.dumps({"cells": [{"cell_type": "code", "source": "a = 1"}], "metadata": metadata})
    assert len(declared("ipynb", text)) == count


def test_a_name_with_escaped_letters():
    text = notebook([("markdown", "# Maß"), ("code", "def größe(): pass\nübrig = größe()")])
    assert declared("ipynb", text) == ["heading Maß file", "function größe", "variable übrig"]
    read = source("ipynb", text)
    assert [each.span.of(text) for each in read.declarations] == ["Ma\\u00df", "gr\\u00f6\\u00dfe", "\\u00fcbrig"]
    assert [use.role for use in read.uses("größe")] == [Role.NAME] * 2
    assert shown("ipynb", text, "größe")[0] == "def größe()"
