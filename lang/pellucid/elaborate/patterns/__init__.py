"""Patterns: checking them, what they teach, and whether they cover every value."""
