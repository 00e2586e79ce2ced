"""Written types in Rust."""

import re
from typing import ClassVar

from kwlsp.base.text import Span
from kwlsp.source.types import TypeReader
from kwlsp.source.written_types import WrittenType

_KEEPS_TYPE = "clone as_ref as_mut as_deref as_slice iter iter_mut into_iter get get_mut first last next pop take lock"
_KEEPS_TYPE += " ok ok_or ok_or_else map_err context with_context cloned copied rev filter find values to_owned"


class RustTypeReader(TypeReader):
    result_marks = ("->",)
    ignored = r"'\w++(?!')|\#\[[^\]]*+\]|&"
    wrappers = re.compile(r"Box|Rc|Arc|Cow|Pin|Ref|RefMut|\w+Guard|Lazy|LazyLock")
    containers = re.compile(r"\w*Result|Option|Vec|VecDeque|\w+Set|Mutex|RwLock|RefCell")
    mappings = re.compile(r"\w+Map")
    # A collection and an option of its element are not told apart, so `get` keeps the type and `unwrap` opens it.
    accessors: ClassVar = dict.fromkeys(_KEEPS_TYPE.split(), False) | dict.fromkeys(
        ("unwrap", "expect", "unwrap_or", "unwrap_or_else", "unwrap_or_default", "borrow", "borrow_mut"), True
    )

    def bases(self, name: str, head: Span, written: str) -> list[WrittenType]:
        """A type has the provided methods of the traits that its file implements for it."""
        traits = re.findall(
            rf"\bimpl\b[^{{;]{{0,200}}?([\w:]++)(?:<[^{{;]{{0,100}}?>)?\s++for\s++{re.escape(name)}\b", self.string
        )
        return super().bases(name, head, ",".join([written, *traits]))
