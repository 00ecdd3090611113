"""SQLite: numbered migrations and one small class for each kind of record."""

import pipeline  # noqa: F401  # It keeps this package's moved names working.
