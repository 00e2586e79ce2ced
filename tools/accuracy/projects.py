"""Obtains the public projects that compilers have answered for, each in the version that they were asked about."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tools.setup import WORK, run

_DEBIAN_RELEASE = "bookworm"
_DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def project(name: str, folder: Path | None = None) -> Path:
    """Return the project's folder under `folder`, and download it first if it is not there."""
    destination = (folder or WORK / "projects").resolve() / name
    if not destination.is_dir():
        if name not in _SOURCES:
            sys.exit(f"{destination} is missing, and only {', '.join(_SOURCES)} can be downloaded")
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
            _SOURCES[name](Path(scratch)).rename(destination)
    return destination


def _debian_source(package: str, scratch: Path) -> Path:
    _apt(scratch, "source", "--download-only", package)
    return _unpacked(next(scratch.glob("*.orig.tar.?z")))


def _debian_package(package: str, inner: str, scratch: Path) -> Path:
    _apt(scratch, "download", package)
    run("dpkg-deb", "--extract", next(scratch.glob("*.deb")), scratch / "files")
    return scratch / "files" / inner


def _source_distribution(package: str, version: str, scratch: Path) -> Path:
    options = "--quiet", "--no-deps", "--no-binary", package, "--dest", scratch
    run(sys.executable, "-m", "pip", "download", *options, f"{package}=={version}")
    return _unpacked(next(scratch.glob("*.tar.gz")))


def _github(repository: str, commit: str, scratch: Path) -> Path:
    clone = scratch / "clone"
    run("git", "init", "--quiet", clone)
    run("git", "-C", clone, "fetch", "--quiet", "--depth=1", f"https://github.com/{repository}", commit)
    run("git", "-C", clone, "checkout", "--quiet", "FETCH_HEAD")
    return clone


def _unpacked(archive: Path) -> Path:
    folder = archive.with_name("unpacked")
    shutil.unpack_archive(archive, folder, filter="data")
    return next(folder.iterdir())


def _apt(scratch: Path, *arguments: str) -> None:
    """Run apt on the machine's own Debian mirror, with lists of its own, so that it needs no root."""
    if not shutil.which("apt-get"):
        sys.exit("Four projects come from Debian and need apt-get; PROJECTS names a folder that already has them")
    query = "apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"
    known = subprocess.run(query, capture_output=True, text=True, check=True).stdout.split()
    mirror = next((uri for uri in known if uri.endswith("/debian/")), None)
    if mirror is None:
        sys.exit("apt knows no Debian mirror; PROJECTS names a folder that already has the projects")
    entry = f"[signed-by={_DEBIAN_KEYRING}] {mirror} {_DEBIAN_RELEASE} main"
    (scratch / "sources.list").write_text(f"deb {entry}\ndeb-src {entry}\n", encoding="utf-8")
    for folder in ("lists/partial", "parts"):
        (scratch / folder).mkdir(parents=True)
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "parts", "State::Lists": "lists", "Cache": "."}
    apt = ["apt-get", "-qq", *(f"-oDir::{key}={scratch / place}" for key, place in places.items())]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, *arguments], cwd=scratch, check=True)


_SOURCES: dict[str, Callable[[Path], Path]] = {
    "builder": partial(_github, "raminpapo/builder", "b81e35ac98090dd4f1768cd0f7ec2321d616bb96"),
    "gogit": partial(
        _debian_package, "golang-github-go-git-go-git-dev=5.4.2-3", "usr/share/gocode/src/github.com/go-git/go-git"
    ),
    "jsoup": partial(_debian_source, "jsoup=1.15.3-1"),
    "leveldb": partial(_debian_source, "leveldb=1.23-4"),
    "libuv": partial(_debian_source, "libuv1=1.44.2-1+deb12u1"),
    "pytest": partial(_source_distribution, "pytest", "8.3.3"),
    "ripgrep": partial(_github, "BurntSushi/ripgrep", "3fce3b5bb0236da2df6d99672afb8a719642eca7"),
}
