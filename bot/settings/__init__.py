"""Configuration: config.toml and the environment."""
