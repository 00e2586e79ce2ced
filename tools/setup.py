"""Obtains the books, programs and earlier commits that the tools need.

They are kept in `.work/`, or in the folder that `KWLSP_WORK` names.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tools import flawed_book

PROJECT = Path(__file__).resolve().parents[1]
WORK = Path(os.environ.get("KWLSP_WORK", PROJECT / ".work")).resolve()
REFERENCE = Path(os.environ.get("KWLSP_REFERENCE", PROJECT.parent / "shared"))
TORCH = "torch==2.13.0"


class Package(NamedTuple):
    name: str
    version: str
    is_on_pypi: bool = False  # The others come from conda-forge.


PROGRAMS = {
    "ctags": Package("universal-ctags", "6.2.20260329.0"),
    "lychee": Package("lychee", "0.23.0"),
    "marksman": Package("marksman", "2025_11_30"),
    "rg": Package("ripgrep", "15.2.0"),
    "rumdl": Package("rumdl", "0.3.5", is_on_pypi=True),
}


def book(given: Path | None = None, every: int = 1) -> Path:
    """Return the given repository, or else the PyTorch book, built from every `every`th source file."""
    if given:
        if not given.is_dir():
            sys.exit(f"{given} is not a folder; BOOK names a repository that has a book")
        return given.resolve()
    folder = WORK / ("book" if every == 1 else f"book-{every}")
    # The repository is made last, so an interrupted build starts again.
    if not (folder / ".git").exists():
        shutil.rmtree(folder, ignore_errors=True)
        flawed_book.build(_torch_wheel(), folder, every)
        run("git", "init", "--quiet", folder)
    return folder


def program(name: str) -> Path:
    """Return the path of a peer or an oracle, and install its pinned version first if that is missing."""
    package = PROGRAMS[name]
    folder = WORK / "programs" / f"{package.name}-{package.version}"
    if installed := _executable(name, folder):
        return installed
    if package.is_on_pypi:
        run(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, f"{package.name}=={package.version}")
    elif conda := shutil.which("micromamba") or shutil.which("conda"):
        requirement = f"{package.name}={package.version}"
        run(conda, "create", "--quiet", "--yes", "--prefix", folder, "--channel", "conda-forge", requirement)
    else:
        sys.exit(f"{name} comes from conda-forge: install micromamba or conda, and run this again")
    return _executable(name, folder) or sys.exit(f"{package.name} was installed in {folder}, but has no {name}")


def installed_kwlsp(checkout_or_commit: str) -> Path:
    """Return the `kwlsp` command of a checkout that has a `.venv`. A commit is checked out and installed first."""
    checkout = Path(checkout_or_commit).resolve()
    if not checkout.is_dir():
        checkout = _install_commit(checkout_or_commit)
    return _executable("kwlsp", checkout / ".venv") or sys.exit(f"run `make .venv/ready` in {checkout} first")


def run(*command: str | Path) -> None:
    """Run a command. Its output goes to standard error, which leaves standard output to the tables."""
    subprocess.run(command, check=True, stdout=sys.stderr)


def _install_commit(name: str) -> Path:
    lookup = ["git", "rev-parse", "--quiet", "--verify", "--short", f"{name}^{{commit}}"]
    commit = subprocess.run(lookup, cwd=PROJECT, capture_output=True, text=True).stdout.strip()
    if not commit:
        sys.exit(f"{name} is neither a folder nor a commit")
    checkout = WORK / "commits" / commit
    if not checkout.exists():
        run("git", "clone", "--quiet", "--no-checkout", PROJECT, checkout)
    run("git", "-C", checkout, "checkout", "--quiet", "--detach", commit)
    run("make", "--silent", "-C", checkout, ".venv/ready")
    return checkout


def _executable(name: str, prefix: Path) -> Path | None:
    folders = [prefix / "bin", prefix / "Scripts", prefix / "Library" / "bin"]
    path = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    return Path(path) if path else None


def _torch_wheel() -> Path:
    wheels = WORK / "wheels"
    if not any(wheels.glob("torch-*.whl")):
        run(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", wheels, TORCH)
    return next(wheels.glob("torch-*.whl"))
