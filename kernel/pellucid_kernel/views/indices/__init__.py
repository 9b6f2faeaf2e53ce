"""What matching teaches the checker, and why a function ends."""
