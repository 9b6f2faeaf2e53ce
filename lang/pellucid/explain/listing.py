"""A declaration or a statement at each stage of the compiler, as text."""

from pellucid import ir, reports
from pellucid.core.printing import Printer
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import DataType, Function, Instance, Symbol
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.scope import Job
from pellucid.elaborate.showing import show
from pellucid.lower.calling import is_unit
from pellucid.lower.listing import ErasedPrinter
from pellucid.python.emit.survey import mentions
from pellucid.python.program import Program
from pellucid.session.checking import Checked, CheckedStatement


def statement_stages(program: Program, namespace: Namespace, statement: CheckedStatement) -> reports.Stages:
    scope, term, type, code = Job(namespace).scope(), statement.core.term, statement.core.type, statement.erased
    core, erased = Printer(scope.job.namespace.name_of, explicit=True), ErasedPrinter()
    core.term(term)
    erased.statement(code)
    python = program.source_of_statements(*(([code], None) if isinstance(code, ir.Let) else ([], code)))
    text = statement.node.span.text
    shown = ", ".join(show(scope, each.type) for each in statement.bound) or show(scope, type)
    return reports.Stages(text.partition("\n")[0], text, shown, core.text, erased.text, tuple(erased.builtins), python)


def declaration_stages(program: Program, namespace: Namespace, checked: Checked, symbol: Symbol) -> reports.Stages:
    """One symbol of a declaration, with the functions that belong to it."""
    # A record's method is no member of its own, and was written inside the record.
    node = next((each for each, own in checked.declaration.members.items() if own is symbol), checked.declaration.node)
    functions = [each for each in checked.declaration.functions if _belongs(each, symbol)]
    constructors = symbol.constructors if isinstance(symbol, DataType) else []
    core, erased = Printer(namespace.name_of, explicit=True), ErasedPrinter()
    core.separated(
        [symbol] * (symbol not in functions) + [*constructors, *functions], lambda each: _core(core, each), "\n"
    )
    links = {each.link for each in functions}
    code = [each for each in checked.erased.functions if each.name in links]
    local = _local_functions(code)
    own = ir.Group([each.variant for each in constructors], code + local)
    erased.group(own)
    # Functions that call each other in tail position are compiled together.
    together = ir.Group(own.variants, checked.erased.functions + local)
    python = program.source_of(together if type(symbol) is Function else own)
    builtins = (symbol.builtin,) if isinstance(symbol, Function) and symbol.builtin else tuple(erased.builtins)
    whole = show(Job(namespace).scope(), symbol.type)
    return reports.Stages(symbol.name, node.span.text, whole, core.text, erased.text, builtins, python)


def _local_functions(code: list[ir.Function]) -> list[ir.Function]:
    """Those that were lifted out of this code. The compiler's other functions were written nowhere."""
    found = list(code)
    for function in found:
        lifted = [each for each in mentions([function.body]) if isinstance(each, ir.Global) and each.span]
        found += [own for each in lifted if each.definition for own in each.definition.functions if own not in found]
    return found[len(code) :]


def _belongs(function: Function, symbol: Symbol) -> bool:
    if isinstance(symbol, Instance):
        return function is symbol or function in symbol.methods
    return function is symbol or any(function is method.default for method in getattr(symbol, "methods", ()))


def _core(printer: Printer, symbol: Symbol) -> None:
    reader = ReadBack(Reducer())
    printer.write(
        "def " if isinstance(symbol, Function) else "type " if isinstance(symbol, DataType) else "  | ", "keyword"
    )
    printer.write(symbol.link.title if isinstance(symbol, Function) else symbol.name)
    if symbol.parameters:
        shown = [each for each in symbol.parameters if not is_unit(each)]
        printer.bracketed("(", shown, lambda each: printer.parameter(each, reader.term(each.type)), ")")
    printer.write(" : ")
    printer.term(reader.term(symbol.result))
    if isinstance(symbol, Function) and symbol.body:
        printer.write(" do", "keyword")
        printer.body(symbol.body)
        printer.write("end", "keyword")
