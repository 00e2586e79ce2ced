"""Obtains the public projects that are read, and the oracles' packages, each at a fixed version."""

import shutil
import sys
from functools import cache
from pathlib import Path

from tools import setup

COMMITS = {
    "Alamofire/Alamofire": "7595cbcf59809f9977c5f6378500de2ad73b7ddb",
    "MagicStack/uvloop": "0582f946aeca3a9e9af08c3abe7f812bdbc6f91d",
    "dbt-labs/dbt-utils": "700764ce230b2fb775b5338b6bc77a72233ea34c",
    "facebook/zstd": "2dddf0905619b70c25faeca7f1a39601dc97616f",
    "guzzle/guzzle": "2779e868a00289e1b1fd854af030c43a06f4bcb4",
    "lerocha/chinook-database": "7f67772503d71ba90f19283c38e93923addb43fa",
    "lunarmodules/Penlight": "c317508c90cb384da22e79f6bd405eb4e406fc79",
    "pallets/flask": "2ac89889f4cc330eabd50f295dcef02828522c69",
    "rack/rack": "8bf4eb078498edc9105fb04add80d89c5340e60b",
    "raminpapo/data-engineering-zoomcamp": "db4410436034fdd9eb2a706c33c59188b1222588",
    "serilog/serilog": "60935b4d7abad71cf6157b45a10f5c3c65ead527",
    "square/moshi": "889013ec2edb8d8034902662a1dc8c4f3b3f8111",
    "sveltejs/realworld": "e80873cac4e615c96b6b95c6dcbc19699934a188",
    "terraform-aws-modules/terraform-aws-vpc": "82d1929e669efef4e2ad00611b8a68e7a56e049c",
    "vuejs/vitepress": "ed2bfb266ef788e86d1a73fe3cd7708a4cd5e260",
}
PYTHON_PACKAGES = (
    "Cython==3.3.2",
    "docutils==0.23.2",
    "ipython==9.19.1",
    "Jinja2==3.1.6",
    "PyYAML==6.0.5",
    "sqlglot==30.41.0",
)
NODE_PACKAGES = ("@vue/compiler-sfc@3.5.48", "svelte@5.63.0")


def project(name: str) -> Path:
    """Return the project's folder under `projects/` in the work folder. One that is there already is used as it is."""
    folder = setup.WORK / "projects" / name
    if not folder.is_dir():
        repository = next(repository for repository in COMMITS if repository.endswith(f"/{name}"))
        partial = folder.with_name(f"{name}.partial")
        setup.run("git", "init", "--quiet", partial)
        address = f"https://github.com/{repository}.git"
        setup.run("git", "-C", partial, "fetch", "--quiet", "--depth=1", address, COMMITS[repository])
        setup.run("git", "-C", partial, "checkout", "--quiet", "FETCH_HEAD")
        partial.rename(folder)
    return folder


@cache
def use_python_packages() -> None:
    """Make the oracles importable, without adding them to the project's environment."""
    folder = setup.WORK / "programs" / "language-oracles"
    if not folder.is_dir():
        setup.run(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, *PYTHON_PACKAGES)
    sys.path.append(str(folder))


def node_packages() -> Path:
    """Return a folder whose `node_modules` has the compilers of Vue and Svelte."""
    folder = setup.WORK / "programs" / "component-compilers"
    if not (folder / "node_modules").is_dir():
        npm = shutil.which("npm") or sys.exit("the oracles for Vue and Svelte need Node.js and npm")
        setup.run(npm, "install", "--silent", "--ignore-scripts", "--prefix", folder, *NODE_PACKAGES)
    return folder
