"""A program as it runs: its heap, its trace, its layout and its times."""
