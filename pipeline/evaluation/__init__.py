"""Measures the code that the bot runs, on data that it was not trained on."""
