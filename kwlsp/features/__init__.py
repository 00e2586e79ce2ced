"""One module for each feature. A feature takes a Workspace and plain values, and returns plain values."""
