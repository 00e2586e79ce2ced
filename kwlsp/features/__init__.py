"""One file a feature: a Workspace and plain values in, plain values out."""
