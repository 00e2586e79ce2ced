"""Only the cells of a notebook are quoted. Its outputs and metadata hold whatever a run printed."""

import json
import re

from kwlsp.base.text import Span
from kwlsp.source.languages.json.members import STRING, members
from kwlsp.source.languages.notebook.cells import FILLER, LANGUAGE_PATHS, read_notebook
from kwlsp.source.redaction import Redactor
from kwlsp.source.secrets import MASK, blank_except, secret_spans

_NEEDED = (("cells", "cell_type"), ("cells", "source"), *LANGUAGE_PATHS)
_BRACKET_OR_STRING = re.compile(rf"{STRING}|([\[\]{{}}])")


class NotebookRedactor(Redactor):
    def redacted(self, string: str) -> str:
        """The result can still be read as a notebook."""
        kept = [Span(*token.span()) for token in _BRACKET_OR_STRING.finditer(string) if token[1]]
        for member in members(string, max_depth=3):
            if any(member.path == needed[: len(member.path)] for needed in _NEEDED):
                kept.append(Span(member.key.start, member.value.end if member.path in _NEEDED else member.value.start))
        characters = list(blank_except(string, kept))
        for cell in read_notebook(string).cells:
            offsets = [at for at, character in enumerate(cell.text, cell.span.start) if character != FILLER]
            for span in secret_spans(cell.plain(), has_bare_strings=cell.type != "code"):
                for at in offsets[span.start : span.end]:
                    if string[at] not in '\\"' and string[at - 1] != "\\":  # The JSON's escapes must stay whole.
                        characters[at] = MASK
        return "".join(characters)

    def copy(self, redacted: str) -> str:
        notebook = read_notebook(redacted)
        cells = [{"cell_type": each.type, "source": each.plain()[1:].splitlines(True)} for each in notebook.cells]
        metadata = {} if notebook.is_python else {"metadata": {"kernelspec": {"language": "other"}}}
        return json.dumps({"cells": cells, **metadata}, indent=1, ensure_ascii=False) + "\n"
