"""The virtual file system: the disk, buffers over it, the trust boundary, watching and atomic writes."""
