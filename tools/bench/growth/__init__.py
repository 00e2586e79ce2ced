"""`make growth` measures how each command and request grows when one size of its input is multiplied by ten."""
