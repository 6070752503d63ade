"""Python that runs in the reader's browser. Each module is published alone, in `python/`."""
