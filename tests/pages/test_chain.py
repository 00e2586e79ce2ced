import json
import posixpath
import unicodedata

import pytest
from hypothesis import given, settings, strategies

from kwlsp.base import paths
from kwlsp.pages.chain import read_chain
from kwlsp.vfs.files import Files
from tests.book.layouts import standard_page
from tests.reference import reference


@pytest.fixture
def follow(tmp_path):
    """Writes the files, and gives the chain of the first, relative to the folder that holds them all."""

    def follow(page, text, *others, root=".", boundary=".", contents=()):
        for name, content in {page: text, **dict.fromkeys(others, ""), **dict(contents)}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        top = paths.absolute(tmp_path)
        files = Files({paths.join(top, root), paths.join(top, boundary)})
        return relative(read_chain(files, paths.join(top, root), paths.join(top, page)), top)

    return follow


def relative(found, top):
    def short(path):
        return tuple(map(short, path)) if isinstance(path, tuple) else path and paths.relative(path, top)

    return found._make(map(short, found))


def about(subject):
    return f"# Keywords: {subject}\n"


def test_a_page_about_source(follow):
    found = follow("docs/a/x.py_kw.md", standard_page({}, "a/x.py"), "a/x.py", "docs/a/x.py_docs.md")
    assert found == ("a/x.py", "docs/a/x.py_docs.md", "a/x.py", (), "docs")


@pytest.mark.parametrize("others", [(), ("a/x.py",), ("a/x.py", "docs/a/x.py_docs.md")])
def test_a_page_about_a_page(follow, others):
    inner = "docs/a/x.py_docs.md"
    found = follow("docs/docs/a/x.py_docs.md_kw.md", standard_page({}, inner), *others)
    assert found == (inner, "docs/docs/a/x.py_docs.md_docs.md", "a/x.py", (inner,), "docs")


def test_a_longer_chain_reads_the_pages_whose_names_do_not_tell(follow):
    pages = {"docs/docs/x_kw_docs.md": about("docs/x_kw.md"), "docs/x_kw.md": about("x.rs")}
    found = follow("docs/docs/docs/x_kw_docs_kw.md", about("docs/docs/x_kw_docs.md"), "x.rs", contents=pages)
    assert (found.pages, found.origin) == (tuple(pages), "x.rs")


def test_a_cycle_ends(follow):
    found = follow("docs/a_kw.md", "**File**: `docs/b_kw.md`", contents={"docs/b_kw.md": "**File**: `docs/a_kw.md`"})
    assert (found.subject, found.origin) == ("docs/b_kw.md", "docs/b_kw.md")


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize(
    ("page", "text", "subject", "book"),
    [
        ("docs/a/x.py_kw.md", about("x.py"), "a/x.py", "docs"),
        ("docs/a/x_py_kw.md", about("a/x.py"), "a/x.py", "docs"),
        ("docs/a/x_kw.md", about("x.py"), "a/x.py", "docs"),
        ("docs/_gitignore_kw.md", about(".gitignore"), ".gitignore", "docs"),
        ("docs/root/x.sh_kw.md", about("x.sh"), "x.sh", "docs"),
        ("docs/root/a/x.sh_kw.md", about("root/a/x.sh"), "root/a/x.sh", "docs"),
        ("docs/a/x.py_kw.md", "", "a/x.py", "docs"),
        ("docs/a/x.py_docs.md", "# Documentation: `a\\x.py`", "a/x.py", "docs"),
        ("docs/a_b_x.py_kw.md", about("a/b/x.py"), "a/b/x.py", "docs"),
        ("docs/github/x.yml_kw.md", about(".github/x.yml"), ".github/x.yml", "docs"),
        ("atlas/a/x.py_kw.md", about("x.py"), "a/x.py", "atlas"),
        ("atlas/docs/x.py_kw.md", about("docs/x.py"), "docs/x.py", "atlas"),
        ("lib/one/docs/a/x.py_kw.md", about("a/x.py"), "lib/one/a/x.py", "lib/one/docs"),
        ("lib/one/docs/a/x.py_kw.md", about("x.py"), "lib/one/a/x.py", "lib/one/docs"),
        ("docs/a/x.py_kw.md", about("a/y.py") + "**File**: [a/x.py](../x.py)", "a/x.py", "docs"),
        ("docs/a/x.py_kw.md", about("b/x.py") + "**File**: `a/x.py`", "a/x.py", "docs"),
        ("docs/a/x.py_kw.md", about("/home/me/repo/a/x.py"), "a/x.py", "docs"),
        ("docs/a/x.py_kw.md", about("a/x.py").encode("utf-16"), "a/x.py", "docs"),
    ],
)
def test_subject_and_book(follow, page, text, subject, book, exists):
    found = follow(page, text, *([subject] if exists else []))
    assert (found.subject, found.origin, found.book) == (subject, subject, book)


@pytest.mark.parametrize(
    ("page", "text", "subject", "book"),
    [
        ("docs/a/x_py_kw.md", "", "a/x.py", "docs"),
        ("docs/a/x_kw.md", "", "a/x.rs", "docs"),
        ("docs/root/x.sh_kw.md", about("x.sh"), "root/x.sh", "docs"),
        ("docs/generated/a/x.py_kw.md", about("a/x.py"), "a/x.py", "docs/generated"),
        ("docs/generated/a/x.py_kw.md", about("x.py"), "a/x.py", "docs/generated"),
        ("a/x.py_kw.md", about("a/x.py"), "a/x.py", "."),
        ("x.py_kw.md", about("x.py"), "x.py", "."),
        ("docs/moved/x.py_kw.md", standard_page({}, "a/x.py"), "a/x.py", "docs"),
        ("docs/a/new.py_kw.md", standard_page({}, "a/old.py"), "a/new.py", "docs"),
        ("docs/x.py_kw.md", "**Source**: [x.py](../src/x.py)", "src/x.py", "docs"),
        ("docs/docs/api_docs.md_kw.md", about("docs/api_docs.md"), "docs/api_docs.md", "docs"),
    ],
)
def test_the_disk_settles_it(follow, page, text, subject, book):
    found = follow(page, text, subject)
    assert (found.subject, found.origin, found.book) == (subject, subject, book)


def test_a_deleted_subject_is_not_replaced_by_a_namesake(follow):
    others = "README.md", "lib/docs/README.md", "lib/x.py", "lib/docs/x.py_kw.md"
    assert follow("lib/docs/README.md_kw.md", about("README.md"), *others).subject == "lib/README.md"
    assert follow("docs/README.md_kw.md", about("README.md"), "docs/README.md").subject == "README.md"


def test_accents_stored_apart(follow):
    stored = unicodedata.normalize("NFD", "é/café.py")
    found = follow(f"docs/{stored}_kw.md", about("é/café.py"), stored)
    assert (found.subject, found.book) == (stored, "docs")


def test_the_book_as_the_workspace_root(follow):
    page, inner = "out/docs/a/x.py_docs.md_kw.md", "out/a/x.py_docs.md"
    contents = {inner: about("a/x.py")}
    alone = follow(
        page, standard_page({}, "docs/a/x.py_docs.md"), "a/x.py", root="out", boundary="out", contents=contents
    )
    assert (alone.subject, alone.origin, alone.book) == (inner, "out/a/x.py", "out")
    in_repository = follow("docs/a/x.py_kw.md", about("x.py"), root="docs")
    assert (in_repository.subject, in_repository.book) == ("a/x.py", "docs")


@pytest.mark.parametrize("root", ["docs/a", "src"])
def test_a_workspace_that_is_another_part_of_the_repository(follow, root):
    found = follow("docs/a/b/x.py_kw.md", about("x.py"), "a/b/x.py", root=root)
    assert (found.subject, found.book) == ("a/b/x.py", "docs")


parts = strategies.sampled_from(["..", ".", "", "docs", "a", "root", "x.py", "x.py_kw.md", "_kw.md", "é", "C:", "\0"])
claims = strategies.lists(parts, min_size=1, max_size=4).map("/".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(claims, claims, strategies.sampled_from(["docs/a/x.py_kw.md", "x.py_kw.md", "docs/root/_kw.md", "a/._docs.md"]))
def test_whatever_a_page_claims_its_chain_stays_inside(title, link, page):
    files = Files(["/no/such/workspace"])
    (root,) = files.boundary
    files.open(f"{root}/{page}", f"# Keywords: `{title}`\n\n**File**: [`{link}`]({link})\n[docs]({link}_docs.md)")
    found = read_chain(files, root, f"{root}/{page}")
    for path in filter(None, (found.subject, found.docs_page, found.origin, found.book, *found.pages)):
        assert files.inside(path)
        assert posixpath.normpath(path) == path


@pytest.mark.parametrize("claim", ["../../secret.py", "../secret.py", "/secret.py"])
def test_no_subject_lies_outside(follow, claim):
    text = about(claim) + f"**File**: [{claim}]({claim})"
    assert follow("w/docs/secret.py_kw.md", text, "secret.py", root="w", boundary="w").subject == "w/secret.py"


@pytest.mark.parametrize(
    ("link", "existing", "docs_page"),
    [
        ("../y.js_docs.md", ["docs/y.js_docs.md", "docs/a/x.js_docs.md"], "docs/a/x.js_docs.md"),
        ("x_docs.md", ["docs/a/x_docs.md"], "docs/a/x_docs.md"),
        ("../x_docs.md", ["docs/a/x_docs.md"], "docs/a/x_docs.md"),
        ("x_docs.md", [], "docs/a/x_docs.md"),
        ("gone_docs.md", [], "docs/a/x.js_docs.md"),
        ("y.js_docs.md", ["docs/a/y.js_docs.md"], "docs/a/x.js_docs.md"),
    ],
)
def test_docs_page(follow, link, existing, docs_page):
    assert follow("docs/a/x.js_kw.md", f"- **a**: [docs]({link}#a)", *existing).docs_page == docs_page


def test_other_pages_have_no_subject(follow):
    assert follow("docs/a/sub.md", about("a")) == (None, None, None, (), "docs")


def test_real_dialects():
    folder = paths.absolute(reference("dialects"))
    dialects = json.loads(reference("dialects/expected.json").read_text("utf-8"))
    assert len(dialects) == 20
    for dialect in dialects:
        root = paths.join(folder, dialect["file"].partition("/")[0])
        found = relative(read_chain(Files([root]), root, paths.join(folder, dialect["file"])), root)
        assert (found.subject, found.book) == (dialect["subject"], "docs")


def test_a_sample_alone_names_its_origin():
    root = paths.absolute(reference("samples"))
    found = relative(read_chain(Files([root]), root, f"{root}/docs/docs/torch/_guards.py_docs.md_kw.md"), root)
    assert (found.subject, found.origin) == ("docs/torch/_guards.py_docs.md", "torch/_guards.py")
