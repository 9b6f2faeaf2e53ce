"""What an editor asks about a cell. None of it changes the session."""

from pellucid.session.editor.completion import Completion, Completions, complete
from pellucid.session.editor.inspection import inspect
from pellucid.session.editor.unfinished import completeness

__all__ = ["Completion", "Completions", "complete", "completeness", "inspect"]
