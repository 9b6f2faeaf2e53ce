"""From the IR to Python's syntax tree."""
