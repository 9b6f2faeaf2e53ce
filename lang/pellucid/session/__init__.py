"""A session: the declarations and variables that cells have made so far, and the code that runs them.

Start with `session`, which has `cells` check a cell and `running` run it. The rest only looks on: `queries` and
`questions` for the views, `editor` for completion and help, `heap` and `tracing` for what is there at run time, and
`python` for calls to and from Python.
"""

from pellucid.session.session import Event, Session

__all__ = ["Event", "Session"]
