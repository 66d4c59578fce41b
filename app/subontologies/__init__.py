"""Subontologies: some classes with their definitions, and the few others that those need."""
