"""Universal Ctags as an oracle, without the tags that it is known to get wrong."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tools import setup
from tools.accuracy.sections.languages.facts import Fact

_OPTIONS = "--output-format=json", "--fields=+nKs", "--extras=-{anonymous}", "--pattern-length-limit=0", "--sort=no"
_CALLABLES = "function", "method", "singletonMethod"
_COMPUTED = re.compile(r"[$%]|\w\[|<lambda>")


class Ctags(NamedTuple):
    language: str
    kinds: str
    wrong: str = "(?!)"  # This matches `KIND NAME LINE` for a tag that is no declaration.

    def __call__(self, files: list[Path]) -> Iterator[Fact]:
        command = [str(setup.program("ctags")), *_OPTIONS, f"--language-force={self.language}", "-L", "-", "-f", "-"]
        listing = "\n".join(map(str, files)).encode()
        output = subprocess.run(command, input=listing, capture_output=True, check=True).stdout
        for row in map(json.loads, output.splitlines()):
            if row["_type"] != "tag" or row["kind"] not in self.kinds.split() or _COMPUTED.search(row["name"]):
                continue
            is_local = row["kind"] in ("variable", "constant") and row.get("scopeKind") in _CALLABLES
            line = (row.get("pattern") or "").removeprefix("/^")
            if not is_local and not re.match(self.wrong, f"{row['kind']} {row['name']} {line}"):
                yield Fact(Path(row["path"]), row["name"].strip("`"), row["line"])


# It takes the keys of a map in `locals` for locals.
TERRAFORM = Ctags("Terraform", "variable output resource data module local", r"local \S+ {5}")
# It lists special targets, such as `.PHONY`.
MAKE = Ctags("Make", "macro target", r"target \.[A-Z_]+ ")
CMAKE = Ctags("CMake", "function macro option target variable project")
# It takes the type in a `where` clause for a member, and names an explicit implementation after its interface.
C_SHARP = Ctags("C#", "class struct interface enum enumerator method property field event", r"\w+ (\S+\s+where |\w+\.)")
# It takes the locals of a closure for globals.
PHP = Ctags(
    "PHP", "class interface trait function define variable", r"variable \S+ \s(?!\s*(public|protected|private|var) )"
)
# It lists `x=` for `attr_accessor :x`, cuts the `?` off an alias, takes `A == b` for an assignment, and a
# local that holds a `Class.new` for a class.
RUBY = Ctags(
    "Ruby",
    "class module method singletonMethod constant accessor alias",
    r"accessor \w+= |alias (\w+) .*\b\1[?!=]|constant (\w+) .*\b\2 ==|class [a-z]",
)
# It lists the parameters of lambdas and the variables of loops, and gives an unnamed companion a name.
KOTLIN = Ctags(
    "Kotlin",
    "class interface object method typealias constant variable",
    r"(?!\w+ (\S+) .*\b(fun|class|interface|object|typealias|val|var) [^=(]*\1)|\w+ object ",
)
# It takes any assignment with `function` somewhere on its line for a function.
LUA = Ctags("Lua", "function", r"(?!function (\S+) .*(\bfunction\s+[\w.:]*\1|\1\s*=\s*function\b))")
