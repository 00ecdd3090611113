"""Released code that the product no longer runs. It is frozen, and reached through `moved.py`."""
