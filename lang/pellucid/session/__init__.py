"""A session: the declarations and variables that cells have made so far, and the code that runs them."""

from pellucid.session.session import Event, Session

__all__ = ["Event", "Session"]
