"""Claim finding by hand-made grammar, as first released."""
