"""`compiled.pel` as someone who cares for speed would write it in Python, with the same data structures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


@dataclass(slots=True)
class Cons:
    head: int
    tail: "Cons | None"


def fold(xs: Cons | None, total: int, step: Callable[[int, int], int]) -> int:
    while xs is not None:
        total = step(total, xs.head)
        xs = xs.tail
    return total


def folded(count: int) -> int:
    xs = None
    for n in reversed(range(count)):
        xs = Cons(n, xs)
    return fold(xs, 0, lambda total, x: total + x * x)


@dataclass(slots=True)
class Number:
    value: int


@dataclass(slots=True)
class Plus:
    left: "Expr"
    right: "Expr"


@dataclass(slots=True)
class Less:
    left: "Expr"
    right: "Expr"


@dataclass(slots=True)
class Choose:
    test: "Expr"
    yes: "Expr"
    no: "Expr"


Expr = Number | Plus | Less | Choose


def evaluate(e: Any) -> Any:
    if type(e) is Number:
        return e.value
    if type(e) is Plus:
        return evaluate(e.left) + evaluate(e.right)
    if type(e) is Less:
        return evaluate(e.left) < evaluate(e.right)
    return evaluate(e.yes) if evaluate(e.test) else evaluate(e.no)


def tree(depth: int) -> Expr:
    if depth == 0:
        return Number(1)
    below = tree(depth - 1)
    return Plus(below, Choose(Less(Number(0), Number(depth)), below, Number(0)))


def evaluated(depth: int) -> Any:
    return evaluate(tree(depth))


@dataclass(slots=True)
class One:
    x: int

    def read(self) -> int:
        return self.x


@dataclass(slots=True)
class Two:
    x: int
    y: int

    def read(self) -> int:
        return self.x + self.y


def dispatched(passes: int) -> int:
    gauges: list[One | Two] = []
    for n in range(10_000):
        gauges.append(One(n))
        gauges.append(Two(n, 1))
    total = 0
    for _ in range(passes):
        for gauge in gauges:
            total += gauge.read()
    return total
