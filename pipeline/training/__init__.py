"""Rebuilds the shipped weights from named data files."""
