"""The type checker against Agda's and GHCi's. Nobody is charged for starting up."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Comparison, Peer, command, seconds
from pellucid.session import Session
from pellucid.session.checking import Checked
from pellucid.source import Source

COPIES = 1_000

PELLUCID = """
type Nat = zero | succ(Nat)
type Vec(a : Type, n : Nat) = vnil : Vec(a, zero) | vcons(a, Vec(a, n)) : Vec(a, succ(n))
type Equal({a : Type}, x : a, y : a) = refl : Equal(x, x)
@total
def plus(n : Nat, m : Nat) : Nat do case n do zero -> m; succ(k) -> succ(plus(k, m)) end end
@total
def times(n : Nat, m : Nat) : Nat do case n do zero -> zero; succ(k) -> plus(m, times(k, m)) end end
"""
PELLUCID_APPEND = """
@total
def appendN(xs : Vec(a, n), ys : Vec(a, m)) : Vec(a, plus(n, m)) do
  case xs do
    vnil -> ys
    vcons(x, rest) -> vcons(x, appendN(rest, ys))
  end
end
"""
PELLUCID_PROOF = "def proof : Equal(times(100, 100), times(50, 200)) do refl end\n"

AGDA = """module Work where
data Nat : Set where
  zero : Nat
  succ : Nat → Nat
data Vec (a : Set) : Nat → Set where
  vnil : Vec a zero
  vcons : ∀ {n} → a → Vec a n → Vec a (succ n)
data Equal {a : Set} (x : a) : a → Set where
  refl : Equal x x
plus : Nat → Nat → Nat
plus zero m = m
plus (succ k) m = succ (plus k m)
times : Nat → Nat → Nat
times zero m = zero
times (succ k) m = plus m (times k m)
"""
AGDA_APPEND = """
appendN : ∀ {a n m} → Vec a n → Vec a m → Vec a (plus n m)
appendN vnil ys = ys
appendN (vcons x rest) ys = vcons x (appendN rest ys)
"""
AGDA_PROOF = "".join(f"n{n} : Nat\nn{n} = {'succ (' * n}zero{')' * n}\n" for n in (50, 100, 200))
AGDA_PROOF += "proof : Equal (times n100 n100) (times n50 n200)\nproof = refl\n"

HASKELL = """{-# LANGUAGE DataKinds, GADTs, TypeFamilies #-}
module Work where
data Nat = Zero | Succ Nat
data Vec a (n :: Nat) where
  VNil :: Vec a Zero
  VCons :: a -> Vec a n -> Vec a (Succ n)
type family Plus n m where
  Plus Zero m = m
  Plus (Succ k) m = Succ (Plus k m)
"""
HASKELL_APPEND = """
appendN :: Vec a n -> Vec a m -> Vec a (Plus n m)
appendN VNil ys = ys
appendN (VCons x rest) ys = VCons x (appendN rest ys)
"""


def copies(text: str, count: int = COPIES) -> str:
    return "".join(text.replace("appendN", f"append{number}") for number in range(count))


def check_and_compile(session: Session, text: str) -> None:
    """A session compiles a function only when something calls it, so here each one is asked for."""
    session.execute(Source("work", text))
    for entry in session.entries.all():
        if isinstance(entry.meaning, Checked):
            session.program.define(entry.meaning.erased)


def in_pellucid(folder: Path, types: str, text: str) -> float:
    session = Session(folder, print)
    session.execute(Source("types", types))
    return seconds(partial(check_and_compile, session, text))


def net(check: Callable[[str], object], types: str, text: str) -> float:
    return seconds(partial(check, types + text)) - seconds(partial(check, types))


def agda(folder: Path, text: str) -> None:
    (folder / "Work.agda").write_text(text, encoding="utf-8")
    (folder / "Work.agdai").unlink(missing_ok=True)
    command(folder, "agda", "--no-libraries", "Work.agda")


def ghci(folder: Path, text: str) -> None:
    (folder / "Work.hs").write_text(text, encoding="utf-8")
    command(folder, "ghc", "-e", "()", "Work.hs")


def comparisons(folder: Path) -> Iterator[Comparison]:
    appends, proofs = [], []
    if shutil.which("agda"):
        appends.append(Peer("Agda", partial(net, partial(agda, folder), AGDA, copies(AGDA_APPEND)), 0.15))
        proofs.append(Peer("Agda", partial(net, partial(agda, folder), AGDA, AGDA_PROOF), 1 / 5))
    if shutil.which("ghc"):
        appends.append(Peer("GHCi", partial(net, partial(ghci, folder), HASKELL, copies(HASKELL_APPEND)), 1))
    for work, text, peers in [
        (f"Check and compile {COPIES:,} appends", copies(PELLUCID_APPEND), appends),
        ("`refl` for `mul(100, 100) = mul(50, 200)`", PELLUCID_PROOF, proofs),
    ]:
        if peers:
            yield Comparison(work, partial(in_pellucid, folder, PELLUCID, text), peers, rounds=5)
