"""Views: the checker's records, drawn.

A view is a function from a record to a `document`. `render.bundle` cuts that down to size, and draws it twice: as
HTML, and as plain text that says just as much.
"""
