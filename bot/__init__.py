"""Settings, the command line, the service, and one thin adapter for each platform."""

import pipeline  # noqa: F401  # It keeps this package's moved names working.
