"""Code that a chapter teaches, written to be read beside it."""
