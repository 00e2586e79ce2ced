"""Text positions, paths and settings: what every other package builds on."""
