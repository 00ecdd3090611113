"""The first evidence judge."""
