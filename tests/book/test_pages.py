from kwlsp.book.pages import PageKind, page_kind


def test_page_kind():
    names = ["a/x.py_kw.md", "x_kw.md_docs.md", "a/index.md", "doc.md", "a/sub.md", "keywords.md", "a/my-index.md"]
    kinds = [PageKind.KEYWORDS, PageKind.DOCS, PageKind.FOLDER, PageKind.FOLDER, PageKind.INDEX, PageKind.INDEX, None]
    assert [page_kind(name) for name in names] == kinds
