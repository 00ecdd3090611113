"""What is known about a claim: the index of rulings and the outside sources, joined to storage."""
