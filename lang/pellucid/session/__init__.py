"""A session: the declarations and variables that cells have made so far, and the code that runs them.

Start with `session`, which has `cells` check a cell and `running` run it. `python` has the calls to and from
Python.
"""

from pellucid.session.session import Event, Session

__all__ = ["Event", "Session"]
