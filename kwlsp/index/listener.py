"""What the index tells its owner."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from kwlsp.index.indexer import Progress
from kwlsp.vfs.watcher import Changes

log = logging.getLogger(__name__)


@dataclass
class Listener:
    """The index calls these from any of its threads."""

    progress: Callable[[Progress], None] = lambda _: None
    idle: Callable[[], None] = lambda: None  # A run of indexing has ended.
    problem: Callable[[str], None] = log.warning  # The user should see this message.
    busy: Callable[[], None] = lambda: None  # The background thread starts on the whole workspace.
    # The watcher saw changes. The owner passes them to `Workspace.changed`, on the thread that uses the workspace.
    changed: Callable[[Changes], None] = lambda _: None
