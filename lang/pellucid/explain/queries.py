"""Questions about a session. Each takes the text that it is asked about as a span of a cell, and changes nothing."""

from dataclasses import replace

from pellucid import reports
from pellucid.check.universes import consistency
from pellucid.check.universes.schemes import scheme_in_full
from pellucid.core import values as v
from pellucid.core.readback import contents
from pellucid.core.symbols import Class, Constructor, DataType, Function, Instance, Method, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.goals import failure_of, instance_name
from pellucid.elaborate.classes.search import Search
from pellucid.elaborate.declarations.statements import infer_alone
from pellucid.elaborate.names import resolve
from pellucid.elaborate.namespace import Namespace, origin_name
from pellucid.elaborate.patterns.coverage import DecisionTree
from pellucid.elaborate.patterns.refinements import possibility
from pellucid.elaborate.patterns.splitting import Column
from pellucid.elaborate.problems import finish
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show, show_term, signature
from pellucid.explain.asking import asking, declarations_named, instance_search, open_term, open_type, symbols_named
from pellucid.explain.listing import declaration_stages, statement_stages
from pellucid.explain.stepping import MOST_STEPS, StuckCalls, steps_of
from pellucid.host import limits
from pellucid.session import describing
from pellucid.session.checking import Checked, CheckedStatement, check_statement
from pellucid.session.entries import Entry, declared_names
from pellucid.session.errors import SetAside, WrongSubject
from pellucid.session.session import Session, Show
from pellucid.session.versions import Visit
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.lexer import tokenize


def type_of(session: Session, span: Span) -> tuple[reports.Binding, ...]:
    with asking(session, span) as (scope, node):
        if isinstance(found := resolve(scope, node), list):
            return tuple(reports.Binding(span.text, show(scope, each.symbol.type)) for each in found)
        type = infer_alone(scope, node).type
        finish(scope.job)
        return (reports.Binding(span.text, show(scope, type)),)


def info(session: Session, span: Span) -> tuple[reports.Info, ...]:
    with asking(session, span) as (scope, node):
        if (modules := session.namespace.modules_called(span.text)) and not scope.job.visible(span.text):
            return tuple(describing.module_info(session.namespace, each) for each in modules)
        found = resolve(scope, node)
        if isinstance(found, Variable):
            return (describing.variable_info(session.namespace, found),)
        symbols = [each.symbol for each in found] if found else declarations_named(scope, node)
        if not symbols:
            raise Failure(WrongSubject(span, span.text, "a name", "`%type` shows the type of an expression"))
        return tuple(describing.info(session.namespace, symbol) for symbol in symbols)


def who(session: Session) -> tuple[reports.Standing, ...]:
    namespace, variables = session.namespace, session.variables
    with limits.deep_recursion():
        declared = [each for entry in session.entries.all() for each in _standings(namespace, entry)]
        bound = [
            reports.Standing(describing.variable_info(namespace, each), *variables.state(each))
            for each in variables.current.values()
        ]
    return (*declared, *bound)


def _standings(namespace: Namespace, entry: Entry) -> list[reports.Standing]:
    if isinstance(entry.meaning, Checked):
        symbols = entry.meaning.declaration.members.values()
        return [reports.Standing(describing.info(namespace, each), "ready", "") for each in symbols]
    # There is no symbol to describe, so the source has to do.
    span, kind = entry.node.span, "import" if isinstance(entry.node, tree.Import) else "declaration"
    end = next((token.span.start for token in tokenize(*span) if token.kind == "do"), span.end)
    *above, last = span._replace(end=end).text.rstrip().split("\n")
    heading = next((line for line in above if not line.startswith(("@", "#"))), last)
    shown = reports.Info(entry.title, kind, heading, (), "", origin_name(""), span.location)
    if entry.aside:
        return [reports.Standing(shown, "set aside", entry.aside.reason)]
    return [reports.Standing(shown, "ready", "")]


def stages(session: Session, span: Span) -> tuple[reports.Stages, ...]:
    with asking(session, span) as (scope, node):
        found = []
        for symbol in declarations_named(scope, node):
            whole = _declared_with(symbol)
            if checked := session.entries.catalogue.get(whole):
                found.append(declaration_stages(session.program, session.namespace, checked, whole))
        return tuple(found) or (
            statement_stages(session.program, session.namespace, check_statement(scope.job, node, shown=True)),
        )


def _declared_with(symbol: Symbol) -> Symbol:
    """A constructor or a class's method has no code apart from its owner's."""
    if isinstance(symbol, Constructor):
        return symbol.data
    return symbol.owner if isinstance(symbol, Method) else symbol


def pipeline(
    session: Session, source: Source, start: int, visit: Visit, show: Show | None
) -> tuple[tuple[reports.Stages, ...], reports.Result | None]:
    cell, found = session.check_code(source, start, visit), []
    with limits.deep_recursion():
        for item in cell.items:
            if isinstance(item, CheckedStatement):
                found.append(statement_stages(session.program, session.namespace, item))
            elif isinstance(checked := item.meaning, Checked):
                found += [
                    declaration_stages(session.program, session.namespace, checked, each)
                    for each in checked.declaration.members.values()
                ]
    return tuple(found), session.run(cell, show)


def _normal_form(scope: Scope, node: tree.Expr) -> tuple[reports.NormalForm, v.Value]:
    (term, type), variables = open_term(scope, node)
    value, reader = scope.evaluate(term), StuckCalls(scope)
    normal = show_term(scope.job.namespace, reader.term(value), reader.free)
    bindings = tuple(reports.Binding(each.name, show(scope, each.type)) for each in variables)
    return reports.NormalForm(node.span.text, show(scope, type), normal, bindings, tuple(reader.stuck)), value


def normalize(session: Session, span: Span) -> reports.NormalForm:
    with asking(session, span) as (scope, node):
        return _normal_form(scope, node)[0]


def steps(session: Session, span: Span, most: int = MOST_STEPS) -> reports.Reduction:
    with asking(session, span) as (scope, node):
        form, value = _normal_form(scope, node)
        taken, has_more = steps_of(scope, value, most)
        return reports.Reduction(form, tuple(taken), has_more)


def _class_named(scope: Scope, node: tree.Expr) -> Class:
    symbols = symbols_named(scope, node)
    if not symbols or not isinstance(symbols[0], Class):
        raise Failure(WrongSubject(node.span, node.span.text, "a class", "`%instances` lists the classes"))
    return symbols[0]


def dictionary(session: Session, span: Span) -> reports.ClassRecord | reports.Dictionary:
    with asking(session, span) as (scope, node):
        if not isinstance(node, tree.Call):
            return describing.class_record(session.namespace, _class_named(scope, node))
        found = instance_search(scope, node)
        if found.term:
            return describing.dictionary(scope, scope.evaluate(found.term), found.goal)
        # `Eq(List(a))` has no dictionary until `Eq(a)` is given, but its instance can be shown.
        if len(found.best) == 1 and _lacks_only_variables(scope, found):
            return describing.declared_dictionary(scope, found.best[0])
        raise failure_of(found, span)


def _lacks_only_variables(scope: Scope, found: Search) -> bool:
    return any(isinstance(scope.whnf(argument), v.Rigid) for argument in found.failing_leaf.goal.arguments)


def search(session: Session, span: Span) -> reports.SearchTree:
    with asking(session, span) as (scope, node):
        found = instance_search(scope, node)
        lacking = found.failing_leaf.goal.symbol
        return replace(found.report(), aside=_set_aside(session, lacking) if found.outcome == "no instance" else ())


def _set_aside(session: Session, owner: Symbol) -> tuple[str, ...]:
    """Why each unusable instance of a class is so, with the error behind that."""
    entries, name = session.entries, instance_name(owner.name)
    found = [
        why if isinstance(why, SetAside) else why.about(entry.title)
        for entry, why in entries.aside.items()
        if any(each.text == name for each in declared_names(entry.node))
    ]
    cell = entries.broken.get(name)
    if cell and not cell.visit.superseded and not any(entry.visit is cell.visit for entry in entries.aside):
        found.append(cell.why.about(name))
    return tuple(": ".join([why.message, *[mark.label for mark in why.related]]) for why in found)


def instances(session: Session, span: Span) -> tuple[reports.ClassInstances, ...]:
    namespace = session.namespace
    modules = namespace.reachable()[::-1]
    if span.text.strip():
        with asking(session, span) as (scope, node):
            owners = [_class_named(scope, node)]
    else:
        symbols = [symbol for module in modules for group in module.symbols.values() for symbol in group]
        owners = list(
            dict.fromkeys(each for each in symbols if isinstance(each, Class) and not (each.private and each.module))
        )

    def described(owner: Class) -> reports.ClassInstances:
        found = [each for module in modules for group in module.instances.get(owner, {}).values() for each in group]
        heads = tuple(
            (signature(namespace, each).removeprefix("instance "), origin_name(each.module)) for each in found
        )
        head, methods = signature(namespace, owner).removeprefix("class "), describing.info(namespace, owner).members
        return reports.ClassInstances(head, origin_name(owner.module), methods, heads, _set_aside(session, owner))

    return tuple(map(described, owners))


def bridge(session: Session, span: Span) -> reports.Bridge:
    with asking(session, span) as (scope, node):
        owner = _class_named(scope, node)
        if not owner.bridged:
            raise Failure(WrongSubject(span, span.text, "bridged to Python", "write `@protocol` above the class"))
        return session.bridges.of(owner).report


def _functions(session: Session, span: Span) -> list[tuple[Function, Checked]]:
    with asking(session, span) as (scope, node):
        found = [
            (each, session.entries.catalogue.get(each))
            for each in declarations_named(scope, node)
            if isinstance(each, Function)
        ]
    defined = [
        (function, checked) for function, checked in found if checked and function in checked.declaration.functions
    ]
    if not defined:
        raise Failure(
            WrongSubject(span, span.text, "a function with a body", "name a `def`, or an instance such as `Eq(Int)`")
        )
    return defined


def refinements(session: Session, span: Span) -> tuple[reports.Refinements, ...]:
    with limits.deep_recursion():
        return tuple(
            describing.refinements(session.namespace, checked, each)
            for function, checked in _functions(session, span)
            for each in (function.methods if isinstance(function, Instance) else [function])
        )


def totality(session: Session, span: Span) -> tuple[reports.Totality, ...]:
    with asking(session, span):
        return tuple(checked.totality.report(function) for function, checked in _functions(session, span))


def universes(session: Session, span: Span) -> tuple[reports.Universes, ...]:
    with asking(session, span) as (scope, node):
        symbols = symbols_named(scope, node) if isinstance(node, tree.Name | tree.Field) else []
        declared = [each for each in symbols if isinstance(each, Function | DataType | Constructor)]
        if not declared:
            raise Failure(WrongSubject(span, span.text, "the name of a type or a function", "an example is `List`"))
        return tuple(consistency.report(signature(session.namespace, each), scheme_in_full(each)) for each in declared)


def coverage(session: Session, span: Span) -> reports.Coverage:
    with asking(session, span) as (scope, node):
        if (
            isinstance(node, tree.Name | tree.Field)
            and (symbols := symbols_named(scope, node))
            and symbols[0].parameters
        ):
            node = tree.Call(
                span, node, [tree.Wildcard(span) for each in symbols[0].parameters if each.plicity == "explicit"]
            )
        type = open_type(scope, node)
        data = v.data_type(type)
        if not isinstance(type, v.Tuple) and (not data or data.kind == "primitive"):
            raise Failure(WrongSubject(span, span.text, "a type with constructors", "an example is `Option(Int)`"))
        for variable in contents(scope.reducer, type).free:
            scope = scope.bind(variable.like(variable.type), named=False)
        decisions = DecisionTree(Column(None, type))
        leaves = decisions.each_constructor(scope, data) if data else decisions.each_combination(scope)
        return reports.Coverage(show(scope, type), tuple(possibility(decisions, leaf) for leaf in leaves))
