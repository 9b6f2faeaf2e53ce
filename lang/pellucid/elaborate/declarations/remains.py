"""What can still be checked of a declaration whose signatures have failed.

Everything that it would have declared is unknown, and so are its type variables. That leaves the names in its types,
and its bodies with those of their parameters that have a plain type.
"""

from dataclasses import replace

from pellucid.core import values as v
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.declarations.signatures import stands_for_parameter
from pellucid.elaborate.judgements import check
from pellucid.elaborate.salvage import recovering, stated_type, with_parameters, with_unknown
from pellucid.elaborate.scope import Job, Scope
from pellucid.syntax import tree
from pellucid.syntax.walking import children, descendants


def all_errors(job: Job, node: tree.Declaration, first: Failure) -> tuple[Diagnostic, ...]:
    job.abandon()
    try:
        with recovering(job):
            job.mistakes.note(first)
            declared = [each for each in descendants(node) if isinstance(each, tree.Declaration)]
            names = [name for each in declared if (name := getattr(each, "name", None))]
            own = [tree.Name(node.span, "Self"), *[tree.Name(node.span, f"{each.text}Dict") for each in names]]
            _check(with_unknown(job.scope(), [*own, *names]), node)
            raise Failure()
    except Failure as failure:
        return failure.diagnostics


def _check(scope: Scope, node: tree.Declaration) -> None:
    parts = children(node)
    parameters = [each for each in parts if isinstance(each, tree.Parameter)]
    types = [each for each in parts if isinstance(each, tree.Expr) and not isinstance(each, tree.Block)]
    types = [each for each in types if each is not getattr(node, "name", None)]
    written = [each for part in [*parameters, *types] for each in descendants(part) if isinstance(each, tree.Name)]
    scope = with_unknown(scope, [each for each in written if stands_for_parameter(scope, each.text)])
    scope = with_parameters(scope, parameters, check)
    results = [stated_type(scope, each, check) for each in types]
    for member in parts:
        if isinstance(member, tree.Declaration):
            _check(scope, member)
    if isinstance(node, tree.Def) and node.body:
        result = results[0] if results else v.ANYTHING
        check(replace(scope, returns=result), node.body, result)
