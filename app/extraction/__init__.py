"""Modules, and the files and metrics of every kind of fragment."""
