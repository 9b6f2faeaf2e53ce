"""Top-level declarations and statements: signatures first, and then bodies."""
