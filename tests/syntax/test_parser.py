"""Text that parses, and the tree that it gives."""

import dataclasses

import lark
import pytest

from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.parser import GRAMMAR, START_RULES, parse_expression, parse_program


def parse(text):
    return parse_program(Source("cell", text))


def shape(node):
    """A tree as text, without its spans and default fields."""
    match node:
        case list() | tuple():
            return f"[{' '.join(map(shape, node))}]"
        case tree.Name():
            return node.text
        case tree.Constant():
            return repr(node.value)
        case tree.Binary():
            return f"({shape(node.left)} {node.operator.text} {shape(node.right)})"
        case tree.Block():
            return f"{{{'; '.join(map(shape, node.statements))}}}"
        case tree.Parameter():
            marks = [
                node.plicity != "explicit" and node.plicity,
                node.erased and "0",
                node.mode != "value" and node.mode,
            ]
            return f"<{' '.join([*filter(None, marks), shape(node.name)])}:{shape(node.type)}>"
        case tree.Node():
            hidden = {"span", "documentation", "fingerprint"}
            shown = [
                shape(getattr(node, field.name))
                for field in dataclasses.fields(node)
                if field.name not in hidden and (field.name not in ("attributes", "named") or getattr(node, field.name))
            ]
            return f"{type(node).__name__}({' '.join(shown)})"
    return "~" if node is None else str(node)


SHAPES = {
    # Operators
    "a |> b || c && d == e ++ f + g * h": "(a |> (b || (c && (d == (e ++ (f + (g * h)))))))",
    "a - b - c / d / e": "((a - b) - ((c / d) / e))",
    "a ++ b ++ c": "(a ++ (b ++ c))",
    "a |> f(b) |> g": "((a |> Call(f [b])) |> g)",
    "(a < b) == c": "((a < b) == c)",
    "not a == -b": "(Unary(not a) == Unary(- b))",
    "-7 / 2 -1": "((-7 / 2) - 1)",
    "-(7)": "Unary(- 7)",
    "f(&mut a.b[0], &c)?.d": "Field(Try(Call(f [Borrow(&mut Index(Field(a b) 0)) Borrow(& c)])) d)",
    "&mutable": "Borrow(& mutable)",
    "[1][0][0]": "Index(Index(List([1]) 0) 0)",
    # Literals and names
    "(1_000, 2.5, 1e3, 1.5E-2, 007)": "Tuple([1000 2.5 1000.0 0.015 7])",
    r'"a\n\t\r\\\"\u{3bb} # b"': repr('a\n\t\r\\"λ # b'),
    "größe + λ₁ + नमस्ते + cafe\u0301": "(((größe + λ₁) + नमस्ते) + caf\u00e9)",
    "self + some + open + drop + true": "((((self + some) + open) + drop) + true)",
    "some(x)": "Call(some [x])",
    "List(some Art.Drawable)": "Call(List [Some(Field(Art Drawable))])",
    "%T{type: x.type.end}": "Record(T [[type Field(Field(x type) end)]])",
    "f(?goal, _)": "Call(f [Hole(goal) Wildcard()])",
    "do f(x)?end": "{Try(Call(f [x]))}",
    "((), (a), (a, b,), (a : T))": "Tuple([Tuple([]) a Tuple([a b]) Ascription(a T)])",
    "f({a = Int}, x,)": "Call(f [x] [[a Int]])",
    "%{p | x: 1,}": "Update(p [[x 1]])",
    '[%{}, %{"a" => 1}, %M.P{}]': "List([Dict([]) Dict([['a' 1]]) Record(Field(M P) [])])",
    # Function types
    "A -> B -> C": "Arrow([<~:A>] Arrow([<~:B>] C))",
    "() -> A": "Arrow([] A)",
    "(A, B) -> C": "Arrow([<~:A> <~:B>] C)",
    "((A, B)) -> C": "Arrow([<~:Tuple([A B])>] C)",
    "(n : Nat, 0 m : Nat) -> T": "Arrow([<n:Nat> <0 m:Nat>] T)",
    "{a : Type} -> {b} -> T": "Arrow([<implicit a:Type>] Arrow([<implicit b:~>] T))",
    "[C, d : D] -> T": "Arrow([<instance ~:C> <instance d:D>] T)",
    "[C] [D] -> T": "Arrow([<instance ~:C> <instance ~:D>] T)",
    "(&T, &mut U) -> &V -> W": "Arrow([<& ~:T> <&mut ~:U>] Arrow([<& ~:V>] W))",
    # Blocks
    "fn(x, _, y : &T) -> a; b end": "Lambda(~ [<x:~> <~:~> <& y:T>] {a; b})",
    "fn [g]() -> end": "Lambda([g] [] {})",
    "if a do b end": "If(a {b} ~)",
    "if do a end do else if b do c end end": "If({a} {} {If(b {c} ~)})",
    "while a do x.f[i] = 1 end": "While(a {Assign(Index(Field(x f) i) 1)})",
    "for (k, _) in &d do end": "For(TuplePattern([NamePattern(k) WildcardPattern()]) Borrow(& d) {})",
    "mut x : T = 1; assert x": "Let(NamePattern(x) T 1 True); Assert(x)",
    # Branches and patterns
    "case x do end": "Case(x [])",
    "case x do -1 -> a; b; _ when c -> d end": (
        "Case(x [Branch(ConstantPattern(-1) ~ {a; b}) Branch(WildcardPattern() c {d})])"
    ),
    "case x do a -> A -> B end": "Case(x [Branch(NamePattern(a) ~ {Arrow([<~:A>] B)})])",
    "case x do\n a ->\n  f\n  let g : A -> B = h\n  t = A -> B\n  fn() -> y end\nend": (
        "Case(x [Branch(NamePattern(a) ~ "
        "{f; Let(NamePattern(g) Arrow([<~:A>] B) h False); Assign(t Arrow([<~:A>] B)); Lambda(~ [] {y})})])"
    ),
    "let c({n = k}, [V.nil], %P{x: 0}) = v": (
        "Let(ConstructorPattern(c [ListPattern([ConstructorPattern(Field(V nil) [])]) "
        "RecordPattern(P [[x ConstantPattern(0)]])] [[n NamePattern(k)]]) ~ v False)"
    ),
    # Where statements end
    "": "",
    "\n;a;;\n\nb # note\n": "a; b",
    "f\n(x)\n-y\n[z]": "f; x; Unary(- y); List([z])",
    "a +\n\n b # note\n # note\n |> f": "((a + b) |> f)",
    "let x\n  =\n  1": "Let(NamePattern(x) ~ 1 False)",
    "(a\n + b)": "(a + b)",
    "f(fn() ->\n a\n -b\nend\n)": "Call(f [Lambda(~ [] {a; Unary(- b)})])",
    "(if a\n && b do\n c\n d\nelse\n e\nend)": "If((a && b) {c; d} {e})",
    "\ufeffa\r\nb +\r\n c\r\n": "a; (b + c)",
    # Declarations
    "def c : Int do 1 end": "Def(c ~ Int {1})",
    "def f([Eq], {a}, 0 n : N, x) do end": "Def(f [<instance ~:Eq> <implicit a:~> <0 n:N> <x:~>] ~ {})",
    "@extern math.sqrt\n@private def f() : &T": (
        "Def([Attribute(extern [math.sqrt]) Attribute(private [])] f [] Borrow(& T) ~)"
    ),
    "type Void": "TypeDeclaration(Void [] [] [])",
    "@derive Eq,\n Ord\ntype T(a : K)\n = | x : T\n | y(n : N, a)": (
        "TypeDeclaration([Attribute(derive [Eq Ord])] T [<a:K>] "
        "[Constructor(x [] T) Constructor(y [<n:N> <~:a>] ~)] [])"
    ),
    "type T = a do\n def f(&mut self) do end\nend": (
        "TypeDeclaration(T [] [Constructor(a [] ~)] [Def(f [<&mut self:~>] ~ {})])"
    ),
    "record R do end": "RecordDeclaration(R [] [] [])",
    "record 点 do 0 n : N; type : T; def f(self) do end end": (
        "RecordDeclaration(点 [] [<0 n:N> <type:T>] [Def(f [<self:~>] ~ {})])"
    ),
    "class C(a) [D, E] [F] do m : a; def n() : a; def o() do end end": (
        "Class(C [<a:~>] [D E F] [Def(m ~ a ~) Def(n [] a ~) Def(o [] ~ {})] [])"
    ),
    "instance M.C(a) [D] [e : E] do end": "Instance(Call(Field(M C) [a]) [<instance ~:D> <instance e:E>] [])",
    "constraint C(t) do f : t end": "Constraint(C [<t:~>] [Def(f ~ t ~)] [])",
    "constraint C(t) = D(t) &\n E(t)": "Constraint(C [<t:~>] [] [Call(D [t]) Call(E [t])])",
    "protocol P do def f(&self) : T end": "Protocol(P [] [Def(f [<& self:~>] T ~)])",
    "mutual do\n @total\n def f do end\n type T\nend": (
        "Mutual([Def([Attribute(total [])] f ~ ~ {}) TypeDeclaration(T [] [] [])])"
    ),
    "import A.B; import C, open: true; import D, open: [x, Y]": "Import(A.B False); Import(C True); Import(D [x Y])",
}


@pytest.mark.parametrize("text", SHAPES)
def test_shape(text):
    assert "; ".join(map(shape, parse(text))) == SHAPES[text]


def test_the_grammar_has_no_conflicts(caplog):
    with caplog.at_level("WARNING", logger="lark"):
        lark.Lark(GRAMMAR, parser="lalr", lexer="basic", start=START_RULES, debug=True)
    assert caplog.messages == []


def test_spans_cover_parentheses_and_attributes():
    (declaration,) = parse("# note\n@total\ndef f(x : (A), [C]) : B do (a + b) * (c : T) end # note")
    product = declaration.body.statements[0]
    assert declaration.span.text == "@total\ndef f(x : (A), [C]) : B do (a + b) * (c : T) end"
    assert [each.span.text for each in declaration.parameters] == ["x : (A)", "[C]"]
    assert [each.span.text for each in (product, product.left, product.right)] == [
        "(a + b) * (c : T)",
        "a + b",
        "(c : T)",
    ]


def test_part_of_a_source_keeps_its_offsets():
    source = Source("cell", "%type f(x) $\n%%core\ny")
    assert parse_expression(source, 5, 10).span == (source, 6, 10)
    assert parse_program(source, 20)[0].span.location == "cell:3:1"


def test_documentation_is_the_comments_directly_above():
    text = """
        # Not this.

        # One.
        #
        #   Two.
        @derive Eq
        type T
          # First.
          = a | b
          # Third.
          | c
        x # Nor this.
        class C(a) do
          # Signature.
          m : a
          # Default.
          def n() do end
        end; type U"""
    data, _, class_, last = parse(text)
    documented = [data, *data.constructors, class_, *class_.methods, last]
    expected = ["One.\n\n  Two.", "First.", "", "Third.", "", "Signature.", "Default.", ""]
    assert [each.documentation for each in documented] == expected


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ('x\n# note\n@total\ndef f( ) do\n\n  g # note\n  ("a b");\nend\ny', True),
        ('x; def f() do g; ("a b") end', False),
        ('x; @total def f() do g("a b") end', False),
        ('x; @total def f() do g; ("a  b") end', False),
    ],
)
def test_fingerprints_ignore_layout_alone(text, same):
    (original,) = parse('@total def f() do g; ("a b") end')
    assert (parse(text)[1].fingerprint == original.fingerprint) == same


def test_integers_have_any_length():
    assert parse("1" + "0" * 9_998 + "7")[0].value == 10**9_999 + 7
