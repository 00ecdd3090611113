"""Read-only web pages: `server.py` serves them, and `bundle.py` writes them as one file."""
