"""What an editor asks about a cell. None of it changes the session."""

from pellucid.session.completion import Completion, Completions, complete
from pellucid.session.inspection import inspect
from pellucid.session.unfinished import completeness

__all__ = ["Completion", "Completions", "complete", "completeness", "inspect"]
