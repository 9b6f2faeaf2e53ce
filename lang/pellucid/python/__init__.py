"""The back end: emitting Python, linking it, and the runtime that it calls."""
