"""What is wrong with a page, and how to repair it."""
