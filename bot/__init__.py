"""Settings, the command line, the service, and one thin adapter for each platform."""

import pipeline  # noqa: F401  # Importing it makes the moved modules of this package importable.
