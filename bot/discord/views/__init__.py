"""Buttons, forms, and what every interaction shares."""
