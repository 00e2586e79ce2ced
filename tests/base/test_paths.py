import pytest
from hypothesis import given
from hypothesis import strategies as st

from kwlsp.base import paths


@pytest.mark.parametrize("uri", ["file:///d%3A/w", "file:///D:/w", "file:///d:/w/", "file:/d:/w", "file:///D:%5Cw"])
def test_spellings_of_one_windows_folder(uri):
    assert paths.from_uri(uri, windows=True) == "D:/w"


def test_windows_uris():
    assert paths.to_uri("D:/my w/a#.md") == "file:///D:/my%20w/a%23.md"
    assert paths.from_uri("file://host/share/a", windows=True) == "//host/share/a"
    assert paths.to_uri("//host/share/a") == "file://host/share/a"


def test_other_schemes_have_no_path():
    assert paths.from_uri("untitled:Untitled-1") is None


@given(st.lists(st.text("aé %#?()[]\udcff:", min_size=1), min_size=1, max_size=4))
def test_a_path_survives_its_uri(parts):
    path = "/" + "/".join(parts)
    assert paths.from_uri(paths.to_uri(path), windows=False) == path


def test_relative_and_within():
    assert [paths.relative(path, "/a/b") for path in ("/a/b/c", "/a/bc", "/a/b", "/")] == ["c", "../bc", ".", "../.."]
    assert not paths.within("/a/bc", "/a/b")
    assert paths.ancestors("C:/a/b/c", "C:/a") == ["C:/a/b", "C:/a"]
