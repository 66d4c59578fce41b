"""The slow part of each operation: a module whose `build` fills a folder and returns a result."""
