"""A quick first reading of the keyword files, which makes a large workspace's names searchable in half the time.

It opens no origin, so it cannot tell which names are template words, and it guesses most origins from a neighbouring
page's. Its batches never count as up to date: `TEMPLATE_WORDS` reads them all again once the declarations are stored.
"""

from kwlsp.base import paths
from kwlsp.book.pages import page_stem
from kwlsp.book.standard_layout import provisional_names
from kwlsp.index.stages import KEYWORDS, post
from kwlsp.index.store import Member, Output, posting
from kwlsp.pages.reader import Reader
from kwlsp.vfs.disk import UnreadableError
from kwlsp.vfs.files import Files


def _provisional_keywords(reader: Reader, batch: list[str]) -> Output:
    output = Output(data=b"{}", is_provisional=True)
    source_folders: dict[str, str] = {}  # For a folder of pages, it has the folder of one page's origin.
    for path in batch:
        folder = paths.parent(path)
        if folder in source_folders and _skim(reader.files, path, source_folders[folder], output):
            continue
        file = reader.files.read(path)
        keywords = reader.keywords(file) if file else None
        chain = reader.chain(path)
        if keywords and chain:
            if chain.origin:
                source_folders[folder] = paths.parent(chain.origin)
            post(output, set(keywords.names), posting(path))
            output.members.append(Member(path, reader.source_path(path)))
    return output


def _skim(files: Files, page: str, source_folder: str, output: Output) -> bool:
    """Add a page to `output` if it looks standard and `source_folder` has a file of its name, else return False."""
    name = paths.name(page)
    while stem := page_stem(name):
        name = stem
    origin = f"{source_folder}/{name}"
    try:
        names = provisional_names(files.data(page)) if files.is_file(origin) else None
    except UnreadableError:
        return False
    if names:
        post(output, names, posting(page))
        output.members.append(Member(page, origin))
    return bool(names)


PROVISIONAL_KEYWORDS = KEYWORDS._replace(job=_provisional_keywords)
TEMPLATE_WORDS = KEYWORDS._replace(step="template words")
