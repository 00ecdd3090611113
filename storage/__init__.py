"""SQLite: numbered migrations and one small class for each kind of record."""
