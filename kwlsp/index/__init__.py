"""The Workspace: its files, the buffers over them, and the index."""
