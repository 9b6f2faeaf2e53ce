"""A session: the declarations and variables that cells have made so far, and the code that runs them.

Start with `notebook`, which decides what is in scope for a cell. `session` then has `cells` check it, through the memo
in `versions`, and `running` run it. `python` has the calls to and from Python.
"""

from pellucid.session.session import Event, Session

__all__ = ["Event", "Session"]
