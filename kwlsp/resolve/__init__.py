"""What a name or a link refers to."""
