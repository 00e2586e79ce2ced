"""`exclude` keeps exactly the files that git keeps."""

import os
import shutil
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kwlsp.base import paths
from kwlsp.base.settings import ExcludeList, Settings
from kwlsp.vfs.gitignore import GitIgnore
from kwlsp.workspace.workspace import Workspace

FOLDERS = ["", "docs/", "docs/a/", "docs/a/docs/", "a/", "B/"]
NAMES = ["a_kw.md", "d_kw.md", "b", "Z", "1", "é", "a b", "!b", "#b", "[b]", "-", "]"]
FILES = [folder + name for folder in FOLDERS for name in NAMES if folder + name != "b"]
PIECES = [
    *["docs", "a", "b", "B", "d_kw.md", ".md", "é", " ", "\\ ", "\\!", "#", "\\#", "*", "?", "??", "[", "]", "\\["],
    *["[a-c]", "[!a]", "[^b]", "[]]", "[c-a]", "[a-]", "[\\]]", "[[:lower:]]", "[[:punct:][:digit:]]", "[[:no:]]"],
]
# Git's versions differ on a `**` that follows other characters in a segment.
SEGMENTS = st.sampled_from(["**", "*", "docs", "a"]) | st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map(
    "".join
).filter(lambda segment: "**" not in segment)
PATTERNS = st.tuples(
    st.sampled_from(["", "", "!", "/", "!/"]),
    st.lists(SEGMENTS, min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "", "", "/", " ", "\\"]),
).map("".join)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    folder = tmp_path_factory.mktemp("repository")
    for name in FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return folder


@settings(max_examples=150)
@given(st.lists(PATTERNS, min_size=1, max_size=4))
@example(["docs/**", "!docs/d_kw.md"])
@example(["*", "!*/", "!a_kw.md"])
@example(["docs/**/"])
@example(["[[:lower:]]"])
def test_exclude_equals_git(repository, patterns):
    (repository / ".git/patterns").write_bytes("\n".join([*patterns, ""]).encode())
    command = ["git", "-c", "core.ignoreCase=false", "ls-files", "-z", "--others", "--exclude-from=.git/patterns"]
    listed = subprocess.run(command, cwd=repository, check=True, capture_output=True).stdout
    kept_by_git = set(os.fsdecode(listed).split("\0")[:-1])
    with Workspace(paths.absolute(repository), Settings(exclude=(ExcludeList(tuple(patterns)),))) as workspace:
        assert set(map(workspace.relative, workspace.index.tree.files(""))) == kept_by_git
        assert {name for name in FILES if not workspace.excluded(f"{workspace.root}/{name}")} == kept_by_git


def test_many_wildcards_do_not_backtrack():
    assert GitIgnore(["*a" * 40 + "*b", "**/a/" * 40 + "b"]).ignores("a/" * 80 + "a" * 200) is None
