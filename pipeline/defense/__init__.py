"""L-Defense: competing evidence, a rationale for each side, and a classifier over both."""
