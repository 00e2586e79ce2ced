"""What a page of a book says. No I/O."""
