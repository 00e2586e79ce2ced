"""`make accuracy` scores kwlsp's answers against independent oracles. Each module in `sections/` prints one table."""
