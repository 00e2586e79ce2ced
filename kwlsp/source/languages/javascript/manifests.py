"""An npm package, from `package.json`."""

import json
import re

from kwlsp.source.manifests import EntryPoint, Manifest, ManifestReader
from kwlsp.source.project import strings, table

_BUILT = re.compile(r"\A(?:\./)?(?:dist|build|lib|out)/(.*?)(?:\.[mc]?js)?\Z")


class JavaScriptManifestReader(ManifestReader):
    file_name = "package.json"

    def read(self, text: str) -> Manifest:
        data = table(json.loads(text))
        name = "".join(strings(data, "name")[:1])
        commands = table(data, "bin") or {name.rpartition("/")[2]: data.get("bin")}
        entry_points = [EntryPoint("", [name, "./"])]
        for command in filter(None, commands):
            for path in strings(commands, command)[:1]:
                entry_points.append(EntryPoint(command, [_BUILT.sub(r"./src/\1", path), f"./{path}"]))
        return Manifest(
            name,
            "".join(strings(data, "description")[:1]),
            data.get("private") is True,
            entry_points,
            [*table(data, "dependencies"), *table(data, "optionalDependencies")],
            tuple(table(data, "peerDependencies")),
        )
