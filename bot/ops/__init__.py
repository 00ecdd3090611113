"""What an operator sees and relies on: logs, health, supervision and the instance lock."""
