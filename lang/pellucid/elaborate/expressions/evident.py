"""What can be told of an expression's outermost type at a glance, without checking it."""

from pellucid.core import values as v
from pellucid.core.builtin.operations import ORDERINGS
from pellucid.core.builtin.primitives import BOOL_TYPE, type_of_constant
from pellucid.core.outlines import Form, form_of, outline_of
from pellucid.core.symbols import Dispatch
from pellucid.core.variables import Variable
from pellucid.elaborate.judgements import Inferred, Mention
from pellucid.elaborate.scope import Scope
from pellucid.syntax import tree

_TESTS = frozenset({"==", "!=", "&&", "||", *ORDERINGS})


def evident_forms(scope: Scope, node: tree.Expr) -> set[Form]:
    """The forms that it could have. With `None` among them, it could have any."""
    match node:
        case Inferred(typed=(_, type)) | Mention(variable=Variable(type=type)):
            return {_settled(scope, type)}
        case tree.Constant(value=float() | str()):
            return {v.data_type(type_of_constant(node.value))}
        case tree.Binary() if node.operator.text in _TESTS:
            return {BOOL_TYPE}
        case tree.Unary():
            return evident_forms(scope, node.operand)
        case tree.Binary() if node.operator.text != "|>":
            left = evident_forms(scope, node.left)
            return evident_forms(scope, node.right) if None in left else left
        case tree.Name() if variable := _variable(scope, node.text):
            return {_settled(scope, variable.type)}
        case tree.Name():
            return _results(scope, node.text, 0)
        case tree.Call(function=tree.Name(text=name)) if not _variable(scope, name):
            return _results(scope, name, max(1, len(node.arguments)))
        case tree.Field():
            return {_field(scope, each, node.name.text) for each in evident_forms(scope, node.target)}
    return {None}


def _settled(scope: Scope, type: v.Value) -> Form:
    """Where a type variable is the argument's type, no concrete parameter fits."""
    return "variable" if isinstance(scope.whnf(type), v.Rigid) else form_of(scope.reducer, type)


def _variable(scope: Scope, name: str) -> Variable | None:
    return scope.find(name) or (scope.job.around.variables.get(name) if scope.job.around.sees_variables else None)


def _results(scope: Scope, name: str, count: int) -> set[Form]:
    symbols = [each.symbol for each in scope.job.visible(name)]
    return {None if isinstance(each, Dispatch) else outline_of(each).result_after(count) for each in symbols} or {None}


def _field(scope: Scope, whole: Form, name: str) -> Form:
    record = None if whole is None or isinstance(whole, str) else whole.record
    fields = record.parameters[len(record.data.parameters) :] if record else []
    return next((form_of(scope.reducer, each.type) for each in fields if each.name == name), None)
