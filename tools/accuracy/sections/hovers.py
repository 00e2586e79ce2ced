"""Checks that hovers show no raw markup and explain the documented parameters. It uses none of kwlsp's patterns."""

import os
import random
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pyromark
from bs4 import BeautifulSoup

from kwlsp.base import paths
from kwlsp.features.hover.declarations import declaration_blocks
from kwlsp.markdown.markup import MARKDOWN
from kwlsp.source.model import Kind
from kwlsp.workspace.workspace import Workspace
from tools import setup
from tools.accuracy.projects import project
from tools.accuracy.samples import C_SUFFIXES, GENERATED_FOLDER
from tools.accuracy.scores import Score, print_scores
from tools.accuracy.sections import Options

BOOK_SAMPLE = 500
PROJECT_SAMPLE = 100
MOST_FROM_ONE_FILE = 5
MARKUP_TARGET = 0.97
PARAMETERS_TARGET = 0.90
PROJECTS = {
    "builder": {".ts", ".tsx", ".js", ".jsx"},
    "gogit": {".go"},
    "jsoup": {".java"},
    "leveldb": {".h", ".cc"},
    "libuv": {".h", ".c"},
    "pytest": {".py"},
    "ripgrep": {".rs"},
}

# This is looked for in code too, so that a comment does not pass by being shown as one code block.
RAW_ANYWHERE = re.compile(
    r"""
      :\w+:` | ^\s*\.\.\ [\w-]+:: | ^\s*:(?:param|returns?|rtype|raises)\b | \{@\w
    | [@\\](?:brief|t?param|returns?|throws|note|see|code|endcode|deprecated|example|rst)\b
    | \\(?:frac|text|math[a-z]+|times|left|right|sum)\b
    """,
    re.VERBOSE | re.MULTILINE,
)
RAW_IN_TEXT = re.compile(
    r"""
      ` | \*\*\w[^*]*\w\*\* | \]\( | \]_ | >>>\  | &\w+; | (?<!\w)[@\\][abcep]\ \w | ^\s*[@\\][a-z]+ | ^\#+\ [A-Z] | ::$
    | </?(?:p|br|ul|li|code|pre|b|i|em|strong|tt)> | <a\ href | (?<!\S)[-=~]{4,}(?!\S) | \b(?:Args|Arguments):
    """,
    re.VERBOSE | re.MULTILINE,
)
TAGGED_PARAMETER = re.compile(
    r"(?:[@\\]param(?:\[[a-z, ]+\])? +(?:\{.*\} +)?\[?(\w+)[^\s]*|:param (?:[^:\n]+ )?\**(\w+):)\s+[^\s@\\:]"
)
PARAMETER_LIST = re.compile(r"^( *)(?:# )?(?:Args|Arguments|Parameters|Keyword [Aa]rg\w+):?\n(?: *-+\n|\n)?( *)", re.M)


class Trial(NamedTuple):
    place: str
    raw_markup: str  # the first that the hover shows
    parameters: set[str]  # that the comment documents
    explained: set[str]


def run(options: Options) -> bool:
    """`PROJECTS` names a folder that has the projects already."""
    given = Path(os.environ["PROJECTS"]) if os.environ.get("PROJECTS") else None
    scores = _scores("the book", setup.book(options.book), {".py", ".pyi", *C_SUFFIXES}, BOOK_SAMPLE, options.seed)
    for name, suffixes in PROJECTS.items():
        scores += _scores(name, project(name, given), suffixes, PROJECT_SAMPLE, options.seed)
    return print_scores("hovers", scores)


def _scores(title: str, root: Path, suffixes: set[str], size: int, seed: int) -> list[Score]:
    with Workspace(paths.absolute(str(root))) as workspace:
        trials = list(islice(_trials(workspace, suffixes, random.Random(seed)), size))
    for trial in trials:
        if trial.raw_markup:
            print(f"{trial.place} shows {trial.raw_markup!r}")
        if unexplained := trial.parameters - trial.explained:
            print(f"{trial.place} does not explain {', '.join(sorted(unexplained))}")
    clean = sum(not trial.raw_markup for trial in trials)
    explained = [trial.parameters <= trial.explained for trial in trials if trial.parameters]
    scores = [
        Score(f"{title}: no raw markup", len(trials), clean, MARKUP_TARGET),
        Score(f"{title}: parameters explained", len(explained), sum(explained), PARAMETERS_TARGET),
    ]
    return [score for score in scores if score.asked]


def _trials(workspace: Workspace, suffixes: set[str], chance: random.Random) -> Iterator[Trial]:
    """Yield documented declarations, a few from each file, in random order."""
    files = sorted(file for file in Path(workspace.root).rglob("*") if file.suffix in suffixes)
    files = [file for file in files if GENERATED_FOLDER not in file.as_posix() and "node_modules" not in file.parts]
    for file in chance.sample(files, len(files)):
        path = paths.absolute(str(file))
        origin = workspace.source_of(path)
        if not origin or not (source := origin.source):
            continue
        documented = [each for each in source.declarations if each.kind is not Kind.NAMESPACE and source.doc(each)]
        for declaration in chance.sample(documented, min(len(documented), MOST_FROM_ONE_FILE)):
            location = origin.locate(declaration.span)
            located = [each for each in workspace.outlines.named(path, declaration.name) if each.location == location]
            html = pyromark.html("\n\n".join(declaration_blocks(workspace, located, MARKDOWN)))
            place = f"{workspace.relative(path)}:{location.start.line + 1}"
            yield Trial(place, _raw_markup(html), _parameters(source.doc(declaration)), _explained(html))


def _raw_markup(html: str) -> str:
    page = BeautifulSoup(html, "html.parser")
    page.find_all("pre")[0].decompose()  # The signature is quoted from the code.
    found = RAW_ANYWHERE.search(page.get_text())
    for code in page.find_all("code"):
        code.string = "code"
    found = found or RAW_IN_TEXT.search(page.get_text())
    return found.string[max(0, found.start() - 30) : found.end() + 30] if found else ""


def _parameters(comment: str) -> set[str]:
    """The parameters that the comment says something about."""
    names = {match[1] or match[2] for match in TAGGED_PARAMETER.finditer(comment)}
    for title in PARAMETER_LIST.finditer(comment):
        end = r"^\w.*\n *---|^#" if title[2] == title[1] else rf"^{title[1]}\S"
        section = re.split(rf"{end}|^ *[A-Z][\w ]+::?$", comment[title.start(2) :], maxsplit=1, flags=re.M)[0]
        names.update(re.findall(rf"^{title[2]}(?:[-*] )?[`*]*(\w+)`* ?(?:\(.*\))? ?(?::|- )\s*\S", section, re.M))
    return names


def _explained(html: str) -> set[str]:
    """The names that start an item of a list, and are followed by some words."""
    page = BeautifulSoup(html, "html.parser")
    items = (item for item in page.find_all("li") if re.search(r": \S", item.get_text()))
    return {name for item in items if item.code for name in re.findall(r"\w+", item.code.get_text())}
