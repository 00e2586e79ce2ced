import re
import subprocess
import sys

from kwlsp.base.regexes import lazy_regex

START = """
import gc, re, sys
compile, callers = re.compile, []
re.compile = lambda *given, **named: callers.append(sys._getframe(1).f_globals["__name__"]) or compile(*given, **named)
import kwlsp.cli.main, kwlsp.server.main
kwlsp.server.main.build()
print(sorted({name for name in callers if name.startswith("kwlsp")}))
print(sum(each.groups >= 0 for each in gc.get_objects() if type(each).__name__ == "_LazyRegex"))
"""


def test_a_lazy_regex_answers_as_a_compiled_one():
    lazy = lazy_regex(r"(\w)b", re.IGNORECASE)
    assert lazy.pattern == r"(\w)b"
    assert [lazy.findall("ab CB"), lazy.findall("ab CB", 1), lazy.sub(r"\1", "ab")] == [["a", "C"], ["C"], "a"]


def test_the_servers_start_compiles_no_regex_and_each_is_valid():
    ran = subprocess.run([sys.executable, "-c", START], capture_output=True, text=True, check=True)
    compiling_modules, valid = ran.stdout.splitlines()
    assert compiling_modules == "[]"
    assert int(valid) > 100
