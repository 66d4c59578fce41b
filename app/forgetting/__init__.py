"""Uniform interpolation by forgetting. Start reading at `interpolation.py`."""
