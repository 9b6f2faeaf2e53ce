"""Erased code as text, in Pellucid's own notation."""

from typing import assert_never

from pellucid import ir
from pellucid.python.runtime.printing import as_source
from pellucid.reports.writing import TextWriter

_LONGEST_CONSTANT = 2_000


class ErasedPrinter(TextWriter):
    """`builtins` collects the names of those that were written."""

    def __init__(self) -> None:
        super().__init__(multiline=True)
        self.builtins: dict[str, None] = {}

    def group(self, group: ir.Group) -> None:
        definitions: list[ir.Variant | ir.Function] = [*group.variants, *group.functions]
        self.separated(definitions, self._definition, "\n")

    def _definition(self, definition: ir.Variant | ir.Function) -> None:
        if isinstance(definition, ir.Variant):
            self.write(definition.name)
            if definition.fields:
                self.bracketed("(", definition.fields, lambda name: self.write(name or "_"), ")")
            return
        self.write("def ", "keyword")
        self.write(definition.name.title)
        if not definition.constant:
            self.bracketed("(", definition.parameters, lambda local: self.write(local.name), ")")
        self.write(" do", "keyword")
        self._body(definition.body)

    def _body(self, body: ir.Expr, closing: str = "end") -> None:
        self.lines(_statements(body), self.statement)
        self.write(closing, "keyword")

    def statement(self, node: ir.Statement) -> None:
        if self.full:
            return
        match node:
            case ir.Let():
                self.write("let ", "keyword")
                self._pattern(node.pattern)
                self.write(" = ")
                self.statement(node.value)
            case ir.Constant():
                self.write(as_source(node.value, _LONGEST_CONSTANT), "literal")
            case ir.ErasedType():
                self.write("<type>")
            case ir.Read():
                self.write(node.name.title if isinstance(node.name, ir.Global) else node.name.name)
            case ir.Call():
                self.write(node.function.title)
                if node.arguments or not node.function.title.endswith(")"):
                    self._arguments(node.arguments)
            case ir.Apply():
                self.statement(node.function)
                self._arguments(node.arguments)
            case ir.Builtin():
                self.builtins[node.name] = None
                self.write(node.name, "builtin")
                self._arguments(node.arguments)
            case ir.Construct():
                self.write(node.variant.name)
                if node.arguments:
                    self._arguments(node.arguments)
            case ir.Numeral():
                self.write(as_source(node.count, _LONGEST_CONSTANT), "literal")
            case ir.Tuple():
                self._arguments(node.items)
            case ir.Field():
                self.statement(node.target)
                self.write(f".{(node.variant and node.variant.fields[node.position]) or node.position}")
            case ir.Hole():
                self.write(f"?{node.name}")
            case ir.Move() | ir.Lent():
                self.write("move " if isinstance(node, ir.Move) else node.mode.replace("mut", "mut "), "keyword")
                self.statement(node.place)
            case ir.Set():
                self.separated([node.place, node.value], self.statement, " = ")
            case ir.Collection():
                self.bracketed("[", node.items, self.statement, "]")
            case ir.Index():
                self.statement(node.target)
                self.bracketed("[", [node.index], self.statement, "]")
            case ir.Try():
                self.statement(node.operand)
                self.write("?")
            case ir.Jump(kind="return"):
                self.write("return ", "keyword")
                self.statement(node.operand)
            case ir.Jump():
                self.write(node.kind, "keyword")
            case ir.BoxCall():
                self.write(f"table.{node.table.fields[node.slot]}", "builtin")
                self._arguments(node.arguments)
            case ir.While():
                self._heading("while", node.condition)
                self._body(node.body)
            case ir.Each():
                self._heading(f"for {node.item.name} in", node.items)
                self._body(node.body)
            case ir.Finally():
                self.write("do", "keyword")
                self._body(node.body, "finally")
                self._body(ir.Block(node.cleanup, ir.UNIT))
            case ir.Rescue():
                self.statement(node.body)
            case ir.Static():
                self.write(node.value.name, "dictionary")
            case ir.Slot():
                self.statement(node.target)
                self.write(f".{node.name}")
            case ir.Code():
                self.write(node.title, "dictionary")
            case ir.Witnesses():
                self.statement(node.descriptor)
                self.bracketed("{", node.indices, self.statement, "}")
            case ir.Pack():
                self.write("pack", "builtin")
                self._arguments([node.payload, node.witnesses])
            case ir.Dispatch():
                self.write(f"slot {node.slot}: {node.name}", "builtin")
                self._arguments(node.arguments)
            case ir.Lambda():
                self.write("fn", "keyword")
                self.bracketed("(", node.parameters, lambda local: self.write(local.name), ") ->")
                self._body(node.body)
            case ir.If():
                self._heading("if", node.condition)
                self._body(node.then, "else")
                self._body(node.otherwise)
            case ir.Match():
                self._heading("case", node.subject)
                self.lines(node.arms, self._arm)
                self.write("end", "keyword")
            case ir.Block():
                self.write("do", "keyword")
                self._body(node)
            case ir.Assert():
                self.write("assert ", "keyword")
                self.separated([node.left, node.right] if node.right else [node.left], self.statement, " == ")
            case _:
                assert_never(node)

    def _heading(self, word: str, subject: ir.Expr) -> None:
        self.write(f"{word} ", "keyword")
        self.statement(subject)
        self.write(" do", "keyword")

    def _arguments(self, arguments: list[ir.Expr]) -> None:
        self.bracketed("(", arguments, self.statement, ")")

    def _arm(self, arm: ir.Arm) -> None:
        self._pattern(arm.pattern)
        if arm.guard:
            self.write(" when ", "keyword")
            self.statement(arm.guard)
        self.write(" ->")
        self.arm(_statements(arm.body), self.statement, isinstance(arm.body, ir.Match | ir.If))

    def _pattern(self, pattern: ir.Pattern) -> None:
        match pattern:
            case ir.Bind():
                self.write(pattern.name.name if pattern.name else "_")
            case ir.IsConstant():
                self.statement(ir.Constant(pattern.value))
            case ir.IsTuple():
                self.bracketed("(", pattern.items, self._pattern, ")")
            case ir.IsVariant():
                self.write(pattern.variant.name)
                if pattern.fields:
                    self.bracketed("(", pattern.fields, self._pattern, ")")
            case _:
                assert_never(pattern)


def _statements(body: ir.Expr) -> list[ir.Statement]:
    """Blocks inside blocks are laid flat, without the `()` that ends a run of statements."""
    flat: list[ir.Statement] = []
    waiting: list[ir.Statement] = [body]
    while waiting:
        part = waiting.pop()
        if isinstance(part, ir.Block):
            waiting += [part.result, *reversed(part.statements)]
        elif part is not ir.UNIT:
            flat.append(part)
    return flat or [ir.UNIT]
