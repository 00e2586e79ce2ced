"""The index: a cache in SQLite of what every page lists, what every source declares, and where pages link.

It learns of a change like this:

1. The `Watcher` (vfs/watcher.py) or the editor reports paths. The server hands them to `Workspace.changed`, which
   drops those of no concern and calls `Index.changed`.
2. `Background` (background.py) queues them. Its thread walks the workspace again and asks the `Writer` (writer.py)
   to update each stage (stages.py).
3. `refresh` (indexer.py) reads the files that have changed, and `replace_files` (store.py) replaces their rows.
4. A small table of those files is laid over the symbol table (layers.py), and merged into it later (merge.py).
5. `Index.generation` moves on, so the workspace forgets what it had worked out from the old index.

The command line has no watcher and no thread. Its first query calls `Index.need`, which compares every file.
"""
