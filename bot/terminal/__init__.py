"""The terminal as a platform: what `check` prints, and the chat that `run` opens with no token."""
