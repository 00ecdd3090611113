"""Files that people hand to the command line, and files that it hands back."""
