"""The object that every feature is given."""
