"""Slash commands, the context menu and mentions."""
