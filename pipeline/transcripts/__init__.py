"""A speech, transcript or article as sentences, each with its place and its speaker."""
