"""The public library: `load` and `connect`, whose methods are the operations."""
