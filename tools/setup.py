"""The books and programs that the benchmark and the accuracy check need. They are kept in `.work/`."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.reference import PROJECT, REFERENCE

WORK = PROJECT / ".work"
TORCH = "torch==2.13.0"
CONDA = {"ctags": "universal-ctags", "rg": "ripgrep", "lychee": "lychee", "marksman": "marksman"}
PYPI = {"rumdl": "rumdl==0.3.5"}


def book(argument=None, every=1):
    """The given workspace, else the PyTorch book, made of every `every`th source file."""
    if argument:
        if not Path(argument).is_dir():
            sys.exit(f"{argument} is not a folder; BOOK names a repository that has a book")
        return Path(argument).resolve()
    folder = WORK / ("book" if every == 1 else f"book-{every}")
    if not (folder / ".git").exists():
        shutil.rmtree(folder, ignore_errors=True)
        builder = REFERENCE / "tools" / "make_book.py"
        if builder.exists():
            run(sys.executable, builder, _wheel(), folder, "--every", every)
        else:
            print("No reference material: the book is written by `kwlsp generate`, and so has no flaws.")
            _generate(folder, every)
        run("git", "init", "--quiet", folder)
    return folder


def program(name):
    """The path of a peer or an oracle, installed first if need be."""
    folder = WORK / "programs" / name
    found = shutil.which(name, path=os.pathsep.join([str(folder / "bin"), str(folder / "Scripts")]))
    if found := found or (None if name == "ctags" and not _is_universal() else shutil.which(name)):
        return Path(found)
    if name in PYPI:
        run(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, PYPI[name])
    elif installer := shutil.which("micromamba") or shutil.which("conda"):
        run(installer, "create", "--quiet", "--yes", "--prefix", folder, "--channel", "conda-forge", CONDA[name])
    else:
        sys.exit(f"{name} is missing: install {CONDA[name]}, or micromamba so that it can be installed for you")
    return folder / "bin" / name


def run(*command):
    subprocess.run([str(word) for word in command], check=True)


def _is_universal():
    ctags = shutil.which("ctags")
    return bool(ctags) and b"Universal" in subprocess.run([ctags, "--version"], capture_output=True).stdout


def _wheel():
    wheels = WORK / "wheels"
    if not any(wheels.glob("torch-*.whl")):
        run(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", wheels, TORCH)
    return next(wheels.glob("torch-*.whl"))


def _generate(folder, every):
    with zipfile.ZipFile(_wheel()) as wheel:
        sources = sorted(name for name in wheel.namelist() if name.endswith((".py", ".h", ".cuh", ".cpp")))
        wheel.extractall(folder, sources[::every])
    run(sys.executable, "-m", "kwlsp", "generate", "--root", folder)
