"""A Cargo package, from `Cargo.toml`."""

import tomllib

from kwlsp.source.manifests import EntryPoint, Manifest, ManifestReader
from kwlsp.source.project import listed, strings, table


class RustManifestReader(ManifestReader):
    file_name = "Cargo.toml"

    def read(self, text: str) -> Manifest:
        data = tomllib.loads(text)
        name = "".join(strings(data, "package", "name")[:1])
        descriptions = strings(data, "package", "description") + strings(data, "workspace", "package", "description")
        commands = [
            EntryPoint(command, strings(target, "path") or _usual_paths(command))
            for target in listed(data, "bin")
            for command in strings(target, "name")[:1]
        ]
        library = EntryPoint("", strings(data, "lib", "path") or ["./src/lib.rs"])
        # A dependency with only a version comes from a registry, even if the workspace has a crate of that name.
        dependencies = [
            (strings(stated, "package") or [key])[0]
            for section in (data, *table(data, "target").values())
            for key, stated in table(section, "dependencies").items()
            if table(stated).keys() & {"path", "workspace"}
        ]
        return Manifest(
            name,
            "".join(descriptions[:1]),
            table(data, "package").get("publish") in (False, []),
            [*(commands or [EntryPoint(name, ["./src/main.rs"])]), library],
            dependencies,
        )


def _usual_paths(command: str) -> list[str]:
    return [f"./src/bin/{command}.rs", f"./src/bin/{command}/main.rs", "./src/main.rs"]
