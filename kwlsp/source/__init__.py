"""What a source file declares, imports and uses. No I/O."""
