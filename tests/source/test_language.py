"""A language is one folder, and no code outside it knows the language."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kwlsp
from kwlsp.source.languages import LANGUAGES

PACKAGE = Path(kwlsp.__file__).parent
FOLDERS = PACKAGE / "source" / "languages"
IDENTITY = {"name", "folder", "family", "extends", "fence", "grammar", "separator", "line_comment"}


def questions_about_the_language(code):
    """The lines that compare what identifies a language with a literal, or that import from a language's folder."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Compare):
            parts = list(ast.walk(node))
            has_literal = any(isinstance(part, ast.Constant) and isinstance(part.value, str) for part in parts)
            if has_literal and any(map(is_identity, parts)):
                yield node.lineno
        elif isinstance(node, ast.Match) and is_identity(node.subject):
            yield node.lineno
        elif isinstance(node, ast.Import | ast.ImportFrom):
            modules = [f"{getattr(node, 'module', '')}.{alias.name}." for alias in node.names]
            if any(f"source.languages.{language.folder}." in module for language in LANGUAGES for module in modules):
                yield node.lineno


def is_identity(node):
    if not isinstance(node, ast.Attribute) or node.attr not in IDENTITY:
        return False
    return node.attr == "family" or "language" in ast.unparse(node.value)


def test_shared_code_never_asks_which_language_it_has():
    shared = [file for file in PACKAGE.rglob("*.py") if FOLDERS not in file.parent.parents]
    questions = [
        f"{file.relative_to(PACKAGE)}:{line}"
        for file in shared
        for line in questions_about_the_language(file.read_text(encoding="utf-8"))
    ]
    assert questions == []


@pytest.mark.parametrize(
    "code",
    [
        'origin.language.family == "c"',
        'language_of(path).name in ("Go", "Java")',
        "from kwlsp.source.languages import rust",
        "from kwlsp.source.languages.c.text import includes",
    ],
)
def test_such_a_question_is_noticed(code):
    assert list(questions_about_the_language(code)) == [1]


def test_each_language_names_its_own_folder_and_claims_its_own_files():
    assert {language.folder for language in LANGUAGES} == {file.parent.name for file in FOLDERS.glob("*/__init__.py")}
    claims = [claim for each in LANGUAGES for claim in (*each.file_names, *each.suffixes, *each.interpreters)]
    assert len(claims) == len(set(claims))
    assert all(claim == claim.lower() for claim in claims)


def test_start_up_loads_only_the_descriptions():
    program = "import sys, kwlsp.source.languages; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.startswith("kwlsp.source.languages.") and name.count(".") > 3] == []
    assert [name for name in loaded if name.startswith("tree_sitter")] == []


NEW_LANGUAGES = {
    # This one has no grammar, and is chosen by the file's name.
    "chores/__init__.py": """
from kwlsp.source.language import Language
LANGUAGES = (Language(name="Chores", folder="chores", fence="text", file_names=("chorefile",), line_comment="--"),)
""",
    "chores/declarations.py": """
import re
from kwlsp.base.text import Span
from kwlsp.source.declarations import DeclarationReader
from kwlsp.source.model import Declaration, Kind, Parts
class ChoreReader(DeclarationReader):
    def read(self):
        spans = [Span(*match.span()) for match in re.finditer(r"(?m)^\\w+(?=:)", self.string)]
        return {Declaration(span.of(self.string), Kind.FUNCTION, (), span, span): Parts(span) for span in spans}, []
""",
    # This one is Python, embedded in text.
    "letter/__init__.py": """
from dataclasses import replace
from kwlsp.source.languages import python
LANGUAGES = (replace(python.LANGUAGES[0], folder="letter", extends="python", suffixes=(".letter",), interpreters=()),)
""",
    "letter/syntax.py": """
import re
from functools import cached_property
from kwlsp.source.syntax import Syntax
class LetterSyntax(Syntax):
    @cached_property
    def code(self):
        return re.sub(r"(?m)^>.*", lambda line: " " * len(line[0]), super().code)
""",
}
READ = """
import json
from kwlsp.source.languages import language_of
from kwlsp.source.source import Source
files = {"/w/Chorefile": "-- Waters the beds.\\nwater: hose", "/w/a.letter": "> def no(): (\\ndef yes():\\n  'Agreed.'"}
sources = [Source(text, language_of(path)) for path, text in files.items()]
print(json.dumps([[each.name, source.doc(each)] for source in sources for each in source.declarations]))
"""


def test_a_new_folder_is_all_that_a_language_needs(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "kwlsp")
    for name, code in NEW_LANGUAGES.items():
        file = tmp_path / "kwlsp" / "source" / "languages" / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(code)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    ran = subprocess.run([sys.executable, "-c", READ], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert ran.stderr == ""
    assert json.loads(ran.stdout) == [["water", "Waters the beds."], ["yes", "Agreed."]]
