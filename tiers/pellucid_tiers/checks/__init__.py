"""`%%check`: reading a check, deciding what it may trust, and putting an answer to it."""
