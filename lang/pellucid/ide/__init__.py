"""What an editor asks about a cell. None of it changes the session."""

from pellucid.ide.completion import Completion, Completions, complete
from pellucid.ide.inspection import inspect
from pellucid.ide.unfinished import completeness

__all__ = ["Completion", "Completions", "complete", "completeness", "inspect"]
