"""A Python distribution, from `pyproject.toml`."""

import re
import tomllib

from kwlsp.source.manifests import EntryPoint, Manifest, ManifestReader
from kwlsp.source.project import strings, table

_REQUIRED_NAME = re.compile(r"\s*([\w.-]+)")


class PythonManifestReader(ManifestReader):
    file_name = "pyproject.toml"

    def read(self, text: str) -> Manifest:
        data = tomllib.loads(text)
        poetry = table(data, "tool", "poetry")
        project = poetry | table(data, "project")
        name = "".join(strings(project, "name")[:1])
        scripts = table(project, "scripts") | table(project, "gui-scripts")
        commands = [
            EntryPoint(command, [function.partition(":")[0].strip()])
            for command in scripts
            for function in strings(scripts, command)[:1]
        ]
        required = filter(None, map(_REQUIRED_NAME.match, strings(project, "dependencies")))
        return Manifest(
            name,
            "".join(strings(project, "description")[:1]),
            "Private :: Do Not Upload" in strings(project, "classifiers"),
            [*commands, EntryPoint("", [name.replace("-", "_"), name.lower().replace("-", "_")])],
            [*(match[1] for match in required), *table(poetry, "dependencies")],
        )

    def normalized(self, name: str) -> str:
        return re.sub(r"[-_.]+", "-", name).lower()
