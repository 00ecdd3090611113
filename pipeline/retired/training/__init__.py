"""How the first evidence judge was trained."""
