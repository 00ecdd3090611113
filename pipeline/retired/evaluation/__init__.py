"""The first evidence judge's ablations."""
