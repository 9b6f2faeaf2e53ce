"""Programs of the kind that people bring from Haskell and Idris."""

from programs import EQUAL, VEC, accepts, table

RED_BLACK = """
type Colour = red | black
type Tree(a : Type) = leaf | node(Colour, Tree(a), a, Tree(a))
def balance(c : Colour, l : Tree(a), v : a, r : Tree(a)) : Tree(a) do
  let top = fn(p : Tree(a), x : a, q : Tree(a), y : a, s : Tree(a), z : a, t : Tree(a)) ->
    node(red, node(black, p, x, q), y, node(black, s, z, t))
  end
  case (c, l, r) do
    (black, node(red, node(red, p, x, q), y, s), _) -> top(p, x, q, y, s, v, r)
    (black, node(red, p, x, node(red, q, y, s)), _) -> top(p, x, q, y, s, v, r)
    (black, _, node(red, node(red, q, y, s), z, t)) -> top(l, v, q, y, s, z, t)
    (black, _, node(red, q, y, node(red, s, z, t))) -> top(l, v, q, y, s, z, t)
    _ -> node(c, l, v, r)
  end
end
def sink([Ord(a)], t : Tree(a), x : a) : Tree(a) do
  case t do
    leaf -> node(red, leaf, x, leaf)
    node(c, l, v, r) when x < v -> balance(c, sink(l, x), v, r)
    node(c, l, v, r) when x > v -> balance(c, l, v, sink(r, x))
    _ -> t
  end
end
def insert([Ord(a)], t : Tree(a), x : a) : Tree(a) do
  case sink(t, x) do node(_, l, v, r) -> node(black, l, v, r); leaf -> leaf end
end
def items(t : Tree(a)) : List(a) do case t do leaf -> []; node(_, l, v, r) -> items(l) ++ [v] ++ items(r) end end
println(fold([5, 1, 4, 2, 3, 1], leaf, insert) |> items)
"""

MONAD = """
class Monad(m : Type -> Type) do
  pure : a -> m(a)
  bind : m(a) -> (a -> m(b)) -> m(b)
end
def each([Monad(m)], xs : List(a), f : a -> m(b)) : m(List(b)) do
  case xs do
    [] -> pure([])
    cons(x, rest) -> bind(f(x), fn(y) -> bind(each(rest, f), fn(ys) -> pure(cons(y, ys)) end) end)
  end
end
"""

STATE = """
type State(s : Type, a : Type) = state(s -> (a, s))
def run(m : State(s, a), start : s) : (a, s) do case m do state(f) -> f(start) end end
instance Monad(State(s)) do
  def pure(x) do state(fn(s) -> (x, s) end) end
  def bind(m, f) do state(fn(s) -> let (x, t) = run(m, s); run(f(x), t) end) end
end
def label(x : a) : State(Int, (Int, a)) do state(fn(n) -> ((n, x), n + 1) end) end
println(run(each(["a", "b"], label), 0))
"""

TRANSFORMER = """
type OptionT(m : Type -> Type, a : Type) = option_t(m(Option(a)))
def inner(x : OptionT(m, a)) : m(Option(a)) do case x do option_t(y) -> y end end
instance Monad(List) do
  def pure(x) do [x] end
  def bind(xs, f) do fold(xs, [], fn(all, x) -> all ++ f(x) end) end
end
instance Monad(OptionT(m)) [Monad(m)] do
  def pure(x) do option_t(pure(some(x))) end
  def bind(x, f) do option_t(bind(inner(x), fn(o) -> case o do none -> pure(none); some(y) -> inner(f(y)) end end)) end
end
println(inner(bind(option_t([some(1), none]), fn(x) -> pure(x + 1) end)))
"""

PARSERS = """
record Parser(a : Type) do parse : String -> Option((a, String)) end
def parse(p : Parser(a), text : String) : Option((a, String)) do let go = p.parse; go(text) end
instance Monad(Parser) do
  def pure(x) do %Parser{parse: fn(text) -> some((x, text)) end} end
  def bind(p, f) do
    %Parser{parse: fn(text) -> case parse(p, text) do none -> none; some((x, rest)) -> parse(f(x), rest) end end}
  end
end
def letter(c : String) : Parser(String) do
  %Parser{parse: fn(s) -> if substring(s, 0, 1) == c do some((c, substring(s, 1, string_length(s)))) else none end end}
end
def either(p : Parser(a), q : Parser(a)) : Parser(a) do
  %Parser{parse: fn(text) -> case parse(p, text) do none -> parse(q, text); found -> found end end}
end
def depth() : Parser(Int) do
  letter("(") |> bind(fn(_) -> depth() |> bind(fn(n) -> letter(")") |> bind(fn(_) -> pure(n + 1) end) end) end)
    |> either(pure(0))
end
println(parse(depth(), "((()))!"))
"""

INTERPRETER = """
type Ty = int | arrow(Ty, Ty)
@total
def Meaning(t : Ty) : Type do case t do int -> Int; arrow(a, b) -> Meaning(a) -> Meaning(b) end end
type Has(g : List(Ty), t : Ty) = here : Has(cons(t, g), t) | there(Has(g, t)) : Has(cons(u, g), t)
type Term(g : List(Ty), t : Ty)
  = var(Has(g, t)) : Term(g, t)
  | lit(Int) : Term(g, int)
  | plus(Term(g, int), Term(g, int)) : Term(g, int)
  | lam(Term(cons(a, g), b)) : Term(g, arrow(a, b))
  | app(Term(g, arrow(a, b)), Term(g, a)) : Term(g, b)
type Env(g : List(Ty)) = empty : Env([]) | push(Meaning(t), Env(g)) : Env(cons(t, g))
@total
def find(i : Has(g, t), env : Env(g)) : Meaning(t) do
  case (i, env) do (here, push(x, _)) -> x; (there(j), push(_, rest)) -> find(j, rest) end
end
@total
def eval(e : Term(g, t), env : Env(g)) : Meaning(t) do
  case e do
    var(i) -> find(i, env)
    lit(n) -> n
    plus(x, y) -> eval(x, env) + eval(y, env)
    lam(body) -> fn(x) -> eval(body, push(x, env)) end
    app(f, x) -> eval(f, env)(eval(x, env))
  end
end
let adder : Term([], arrow(int, arrow(int, int))) = lam(lam(plus(var(here), var(there(here)))))
println(eval(app(app(adder, lit(40)), lit(2)), empty))
println(eval(adder, empty, 1, 2))
"""

PRINTF = """
type Format = done | number(Format) | word(Format) | text(String, Format)
@total
def Takes(f : Format) : Type do
  case f do done -> String; number(r) -> Int -> Takes(r); word(r) -> String -> Takes(r); text(_, r) -> Takes(r) end
end
def printf(f : Format, so_far : String) : Takes(f) do
  case f do
    done -> so_far
    number(r) -> fn(n) -> printf(r, so_far ++ show(n)) end
    word(r) -> fn(w) -> printf(r, so_far ++ w) end
    text(t, r) -> printf(r, so_far ++ t)
  end
end
println(printf(word(text(" is ", number(done))), "", "x", 3))
"""

HLIST = """
type HList(ts : List(Type)) = hnil : HList([]) | hcons(t, HList(ts)) : HList(cons(t, ts))
instance Show(HList([])) do def show(_) do "." end end
instance Show(HList(cons(t, r))) [Show(t), Show(HList(r))] do
  def show(xs) do case xs do hcons(x, rest) -> show(x) ++ " " ++ show(rest) end end
end
let row : HList([Int, String, Bool]) = [1, "a", true]
println(show(row))
"""

SIGMA = """
type Sigma(a : Type, p : a -> Type) = pair(x : a, p(x))
def keep(v : Vec(a, n), test : a -> Bool) : Sigma(Nat, fn(k) -> Vec(a, k) end) do
  case v do
    vnil -> pair(0, [])
    vcons(x, rest) ->
      let pair(k, kept) = keep(rest, test)
      if test(x) do pair(succ(k), vcons(x, kept)) else pair(k, kept) end
  end
end
println(keep([1, 2, 3], fn(x) -> x > 2 end))
"""

PROOFS = """
@total
def sym(p : Equal(x, y)) : Equal(y, x) do case p do refl -> refl end end
@total
def trans(p : Equal(x, y), q : Equal(y, z)) : Equal(x, z) do case p do refl -> q end end
@total
def cong(f : a -> b, p : Equal(x, y)) : Equal(f(x), f(y)) do case p do refl -> refl end end
@total
def transport(0 p : a -> Type, e : Equal(x, y), v : p(x)) : p(y) do case e do refl -> v end end
@total
def add_zero(n : Nat) : Equal(add(n, zero), n) do case n do zero -> refl; succ(k) -> cong(succ, add_zero(k)) end end
@total
def add_succ(n : Nat, 0 m : Nat) : Equal(add(n, succ(m)), succ(add(n, m))) do
  case n do zero -> refl; succ(k) -> cong(succ, add_succ(k, m)) end
end
@total
def commutes(n : Nat, m : Nat) : Equal(add(n, m), add(m, n)) do
  case n do zero -> sym(add_zero(m)); succ(k) -> trans(cong(succ, commutes(k, m)), sym(add_succ(m, k))) end
end
@total
def associates(a : Nat, b : Nat, c : Nat) : Equal(add(add(a, b), c), add(a, add(b, c))) do
  case a do zero -> refl; succ(k) -> cong(succ, associates(k, b, c)) end
end
def flip(n : Nat, m : Nat, v : Vec(a, add(n, m))) : Vec(a, add(m, n)) do transport(Vec(a), commutes(n, m), v) end
println(flip(1, 0, [9]))
"""

DECIDING = """
type Dec(p : Type) = yes(p) | no(p -> Void)
@total
def decide(n : Nat, m : Nat) : Dec(Equal(n, m)) do
  case (n, m) do
    (zero, zero) -> yes(refl)
    (zero, succ(_)) -> no(fn(p) -> case p do end end)
    (succ(_), zero) -> no(fn(p) -> case p do end end)
    (succ(j), succ(k)) ->
      case decide(j, k) do
        yes(refl) -> yes(refl)
        no(refute) -> no(fn(p) -> case p do refl -> refute(refl) end end)
      end
  end
end
println((decide(2, 2), decide(1, 2)))
"""

LAWS = """
class Monoid(a : Type) do
  unit : a
  join : a -> a -> a
  left_unit : (x : a) -> Equal(join(unit, x), x)
end
instance Monoid(Nat) do
  def unit do zero end
  def join(x, y) do add(x, y) end
  def left_unit(x) do refl end
end
def total([Monoid(a)], xs : List(a)) : a do fold(xs, unit, join) end
println(total(([1, 1] : List(Nat))))
"""

FOREST = """
mutual do
  @derive Eq, Ord, Show
  type Tree(a : Type) = tree(a, Forest(a))
  @derive Eq, Ord, Show
  type Forest(a : Type) = bare | grove(Tree(a), Forest(a))
end
let small = tree(1, bare)
let big = tree(1, grove(small, bare))
println((small == big, small < big, show(big)))
"""

CHURCH = """
@total
def Church : Type do {a : Type} -> (a -> a) -> a -> a end
def nought : Church do fn(f, x) -> x end end
def next(n : Church) : Church do fn(f, x) -> f(n(f, x)) end end
println(next(next(nought))(fn(x) -> x + 1 end, 0))
"""

test_programs = table(
    VEC + EQUAL,
    accepts("red-black tree", RED_BLACK, "[1, 2, 3, 4, 5]"),
    accepts("state monad", MONAD + STATE, "([(0, a), (1, b)], 2)"),
    accepts("monad transformer", MONAD + TRANSFORMER, "[some(2), none]"),
    accepts("parser combinators", MONAD + PARSERS, "some((3, !))"),
    accepts("well-typed interpreter", INTERPRETER, "42", "3"),
    accepts("printf", PRINTF, "x is 3"),
    accepts("heterogeneous list", HLIST, "1 a true ."),
    accepts("dependent pair", SIGMA, "pair(succ(zero), vcons(3, vnil))"),
    accepts("proofs", PROOFS, "vcons(9, vnil)"),
    accepts("decidable equality", DECIDING, "(yes(refl), no(<fn>))"),
    accepts("class laws", LAWS, "succ(succ(zero))"),
    accepts("mutual deriving", FOREST, "(false, true, tree(1, grove(tree(1, bare), bare)))"),
    accepts("Church numerals", CHURCH, "2"),
)
