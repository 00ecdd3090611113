"""The Discord adapter: it translates to and from the court, and decides nothing."""
