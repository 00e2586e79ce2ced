"""Third-party reference material (real keyword files, conformance suites), which is kept outside the repository."""

import os
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[1]
REFERENCE = Path(os.environ.get("KWLSP_REFERENCE", PROJECT.parent / "shared"))


def reference(name):
    """The path of one piece of it. Skips the calling test where that is absent."""
    if not (REFERENCE / name).exists():
        pytest.skip(f"no reference material at {REFERENCE / name}; set KWLSP_REFERENCE")
    return REFERENCE / name
