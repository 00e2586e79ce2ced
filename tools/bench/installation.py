"""Runs one installed kwlsp, with a cache folder of its own."""

import shutil
from pathlib import Path

from tools.bench.stopwatch import CAPABILITIES, CommandRun, TimedServer, require, run_command
from tools.client import TIMEOUT, Json


class Installation:
    def __init__(self, command: list[str], root: Path, cache: Path) -> None:
        self.command = command
        self.root = root
        self.cache = cache
        self.is_indexed = False
        self.environment = {"KWLSP_CACHE_DIR": str(cache)}

    def with_empty_cache(self, root: Path | None = None) -> "Installation":
        """Return the same kwlsp with a second cache, which is emptied. This one keeps its index."""
        other = Installation(self.command, root or self.root, self.cache.with_name(f"{self.cache.name}-empty"))
        other.empty_cache()
        return other

    def empty_cache(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)
        self.is_indexed = False

    def run(self, *arguments: str, timeout: float = TIMEOUT) -> CommandRun:
        """Run a command. The exit status 1 is fine, because it only says that there are findings or no matches."""
        result = run_command([*self.command, *arguments], self.root, self.environment, timeout)
        require(result.status in (0, 1), f"`kwlsp {' '.join(arguments)}` failed: {result.errors[-300:]}")
        return result

    def serve(self, capabilities: Json = CAPABILITIES, settings: Json | None = None) -> TimedServer:
        return TimedServer(self.command, self.root, self.environment, capabilities, settings)

    def ensure_index(self) -> None:
        if not self.is_indexed:
            with self.serve() as server:
                server.wait_until_idle()
            self.is_indexed = True
