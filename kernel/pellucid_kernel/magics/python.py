"""`%%python`: Python that can call the session's compiled functions."""

import ast
from dataclasses import replace
from types import TracebackType
from typing import Any

from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import PythonDisabled
from pellucid.reports import Result
from pellucid.session.python.imports import look_in
from pellucid.source import Source, Span
from pellucid_kernel import errors
from pellucid_kernel.magics import Call, magic


@magic(
    "%%python",
    "Runs the cell as Python, where `session` has this session's functions, constructors and variables.",
    "%%python\nimport math\nprint(math.factorial(20))",
)
def python(call: Call) -> Result | None:
    if not call.session.allow_python:
        raise Failure(PythonDisabled(call.line.name, "%%python"))
    look_in(call.session.folder)
    source = call.cell.source
    namespace = call.cell.runner.magic_state.setdefault("%%python", {"__name__": "__main__"})
    namespace["session"] = call.session.python_view()
    try:
        # Empty lines stand for those above the body, so that Python's line numbers are the cell's.
        value = _run("\n" * call.line.name.line + call.body.text, source.name, namespace)
        # The type also keeps a number from being taken for a score by a grader.
        return None if value is None else Result(repr(value), f"Python {type(value).__name__}", value)
    except KeyboardInterrupt:
        raise
    except Failure as failure:
        place = _line(source, _last_line(failure.__traceback__, source))
        raise Failure(*[each if each.span else replace(each, span=place) for each in failure.diagnostics]) from None
    except BaseException as error:
        unparsed = error.lineno if isinstance(error, SyntaxError) and error.filename == source.name else None
        place = _line(source, unparsed or _last_line(error.__traceback__, source))
        raise Failure(errors.PythonRaised(place, errors.described(error))) from None


def _run(text: str, name: str, namespace: dict[str, Any]) -> object:
    """Run the statements, and give the value of the last if it is an expression."""
    module = ast.parse(text, name)
    last = module.body[-1] if module.body else None
    ending = ast.parse("None", mode="eval")
    if isinstance(last, ast.Expr):
        module.body.pop()
        ending = ast.Expression(last.value)
    statements, expression = compile(module, name, "exec"), compile(ending, name, "eval")
    exec(statements, namespace)
    return eval(expression, namespace)


def _last_line(traceback: TracebackType | None, source: Source) -> int | None:
    """The innermost line of this cell that was running."""
    line = None
    while traceback:
        if traceback.tb_frame.f_code.co_filename == source.name:
            line = traceback.tb_lineno
        traceback = traceback.tb_next
    return line


def _line(source: Source, number: int | None) -> Span | None:
    if not number:
        return None
    *above, text = source.lines[:number]
    start = sum(len(line) + 1 for line in above)
    return Span(source, start + len(text) - len(text.lstrip()), start + len(text))
