"""From what people post to the claims in it."""
