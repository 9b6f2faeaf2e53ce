"""Magics that stop a program at one stage of the compiler."""

from pellucid.diagnostics import Failure
from pellucid.explain import queries
from pellucid.explain.derivations import derivation
from pellucid.reports import Result
from pellucid.source import Source
from pellucid.syntax.parser import parse_program
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.views.compiler.derivation import derivation_view
from pellucid_kernel.views.compiler.normal_form import normal_form_view
from pellucid_kernel.views.compiler.stages import core_view, erased_view, pipeline_view, python_view
from pellucid_kernel.views.compiler.steps import MOST_STEPPED, steps_stepper, steps_view
from pellucid_kernel.views.compiler.syntax_tree import syntax_tree_view

_DOUBLE = "def double([Num(a)], x : a) : a do x + x end\n"
_PLUS = (
    "type Nat = zero | succ(Nat)\n"
    "@total\n"
    "def plus(n : Nat, m : Nat) : Nat do\n"
    "  case n do zero -> m; succ(k) -> succ(plus(k, m)) end\n"
    "end\n"
)


@magic("%%parse", "The syntax tree of the cell, which is neither checked nor run.", "%%parse\n1 + 2 * 3")
def parse(call: Call) -> None:
    call.show(syntax_tree_view(parse_program(call.cell.source, call.body.start)))


@magic(
    "%infer expression",
    "How the checker finds an expression's type: each rule, and the unknowns that it makes and solves.",
    f"{_DOUBLE}%infer map([1.5], double)",
)
def infer(call: Call) -> None:
    found = derivation(call.session, call.argument)
    call.show(derivation_view(found))
    if found.errors:
        raise Failure(*found.errors)


@magic(
    "%core expression",
    "An expression or a definition as the checker completed it, with its implicit arguments and dictionaries.",
    f"{_DOUBLE}%core double(1.5)",
)
def core(call: Call) -> None:
    call.show(*[core_view(each) for each in queries.stages(call.session, call.argument)])


@magic(
    "%erased expression", "What is left of an expression or a definition without its types.", f"{_DOUBLE}%erased double"
)
def erased(call: Call) -> None:
    call.show(*[erased_view(each) for each in queries.stages(call.session, call.argument)])


@magic("%code expression", "The Python that an expression or a definition compiles to.", f"{_DOUBLE}%code double")
def code(call: Call) -> None:
    call.show(*[python_view(each) for each in queries.stages(call.session, call.argument)])


@magic(
    "%%pipeline",
    "Runs the cell, and shows each part of it as source, core, erased code and Python.",
    f"%%pipeline\n{_DOUBLE}double(21)",
    runs="its body",
)
def pipeline(call: Call) -> Result | None:
    def execute(source: Source, start: int) -> Result | None:
        stages, result = queries.pipeline(call.session, source, start, call.cell.visit, call.cell.runner.announce)
        call.show(*[pipeline_view(each) for each in stages])
        return result

    return call.cell.run(call.body.start, execute)


@magic(
    "%normalize expression",
    "What the checker reduces an expression to. It may have unknowns, such as `n`.",
    f"{_PLUS}%normalize plus(succ(n), zero)",
)
def normalize(call: Call) -> None:
    call.show(normal_form_view(queries.normalize(call.session, call.argument)))


@magic(
    "%steps expression",
    "The same reduction, one unfolding at a time, and what a stuck call is waiting for.",
    f"{_PLUS}%steps plus(2, plus(n, zero))",
)
def steps(call: Call) -> None:
    reduction = queries.steps(call.session, call.argument, MOST_STEPPED)
    call.cell.runner.show(steps_view(reduction), steps_stepper(reduction))
