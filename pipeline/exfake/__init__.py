"""ExFake: fact-checks, official accounts and the legitimacy of a source."""
