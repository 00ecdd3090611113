"""The bot on X: a thin adapter over the court."""
