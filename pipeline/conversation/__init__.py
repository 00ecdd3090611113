"""What is said to the bot that is no claim: follow-ups to an answer, and open questions."""
