"""A language model as counsel for both sides and as judge, checked by the built-in judge."""
