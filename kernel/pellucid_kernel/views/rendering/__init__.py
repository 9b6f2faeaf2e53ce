"""A document as HTML and as plain text, within a limit on size."""
