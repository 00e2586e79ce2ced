"""Where a sourced script is."""

import re

from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem


class ShellModuleSystem(ModuleSystem):
    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        # In `$(dirname "$0")/lib.sh` only what follows the last expansion is known.
        known = re.sub(r"^.*[$)}][^/]*/", "", module[:500]).strip("\"'")
        return super().targets(importer, known, top)
