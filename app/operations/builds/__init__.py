"""The slow part of each operation: a module whose `build(work)` fills a folder and gives the findings."""
