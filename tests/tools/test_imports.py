import subprocess
import sys

from tests.reference import PROJECT


def test_every_tool_can_be_imported_and_importing_it_starts_nothing():
    """Most tools are too slow for a test, so this at least shows when a rename in the package breaks one."""
    files = sorted((PROJECT / "tools").rglob("*.py"))
    modules = [".".join(file.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__") for file in files]
    script = f"import threading, {', '.join(modules)}; print(threading.active_count())"
    result = subprocess.run([sys.executable, "-c", script], cwd=PROJECT, capture_output=True, text=True, timeout=120)
    assert (result.stderr, result.stdout.strip()) == ("", "1")
