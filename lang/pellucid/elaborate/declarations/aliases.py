"""`type Pair(a) = (a, a)`: a total function that gives a type, which may be an owned one."""

from pellucid import ir
from pellucid.core import values as v
from pellucid.core.symbols import Function
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.copying import makes_types
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.data import header_of
from pellucid.elaborate.expressions.functions import function_type
from pellucid.elaborate.judgements import Inferred, check_type, infer
from pellucid.elaborate.problems import finish, require_total
from pellucid.elaborate.scope import Job
from pellucid.syntax import tree
from pellucid.syntax.walking import descendants


class AliasCycle(Diagnostic):
    code = "definition-cycle"
    says = "`{name}` is only another name for a type, so it cannot mention itself"
    advises = "a recursive type needs a constructor, whose name starts with a small letter: `type {name} = wrap(…)`"
    name: str


def declare_alias(job: Job, node: tree.Alias) -> Function:
    """Its body is set at once, since the types that are declared with it may need to look through it."""
    attributes, name = attributes_of(node, "an alias", "private"), node.name
    assert node.body
    (written,) = node.body.statements
    assert isinstance(written, tree.Expr)
    qualified = [each.name for each in descendants(written) if isinstance(each, tree.Field)]
    for part in descendants(written):
        if isinstance(part, tree.Name) and part.text == name.text and part not in qualified:
            raise Failure(AliasCycle(part.span, name.text))
    header = header_of(job, name, node.parameters or [])
    scope = header.scope
    kind: v.Value = v.TYPE
    family = infer(scope, written) if isinstance(written, tree.Name | tree.Field | tree.Call) else None
    if family and isinstance(scope.whnf(family.type), v.Pi) and makes_types(scope, family.type):
        body, kind = family
        require_total(scope, body, written.span, "a type may only compute what is total")
    else:
        body = check_type(scope, Inferred(written.span, family) if family else written)[0]
    finish(job)
    module, type = job.namespace.module, function_type(job.scope(), header.parameters, kind)
    link = ir.Global(name.text, module, name.text)
    alias = Function(name.text, module, name.span, type, header.parameters, kind, link)
    alias.documentation, alias.private, alias.key = node.documentation, "private" in attributes, (name.text,)
    alias.body, alias.total, alias.is_alias = body, True, True
    job.declare(alias)
    return alias
