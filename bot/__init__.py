"""Settings, the command line, the service, and one thin adapter for each platform."""
