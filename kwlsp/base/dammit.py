"""Imports Beautiful Soup's decoder without the packages that Beautiful Soup can do without.

Its CSS engine and HTML parsers would take two thirds of the import time, in every worker. An encoding detector that
happens to be installed would make one file read differently on two machines.
"""

import logging
import sys
import warnings

__all__ = ["UnicodeDammit"]

_OPTIONAL = ("soupsieve", "lxml", "html5lib", "cchardet", "chardet", "charset_normalizer")

warnings.filterwarnings("ignore", "The soupsieve package is not installed")
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # Its warning names no file; a finding reports the same fault.

# Python does not import a module whose entry in `sys.modules` is None.
_hidden = [name for name in _OPTIONAL if name not in sys.modules]
sys.modules.update(dict.fromkeys(_hidden))  # type: ignore[arg-type]
try:
    from bs4.dammit import UnicodeDammit
finally:
    for _name in _hidden:
        del sys.modules[_name]
