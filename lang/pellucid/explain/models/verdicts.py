"""What each language says to one requirement of an interface that is to hide a type."""

from pellucid.explain.models.records import Shape, Standing

Verdict = tuple[Standing, str] | None
"""Nothing, if it can be called just as it is written."""


def pellucid(shape: Shape) -> Verdict:
    return ("refused", shape.problem) if shape.problem else None


def haskell(shape: Shape) -> Verdict:
    if shape.takes_more:
        return "limited", "it can be called with values from one box, and never across two"
    return None


def rust(shape: Shape) -> Verdict:
    if not shape.has_receiver:
        return "refused", "it has no receiver, so the trait is not object-safe"
    if shape.takes_more or shape.calls_back:
        return "refused", "another parameter mentions `Self`, so the trait is not object-safe"
    if shape.result:
        return "refused", "its result mentions `Self`, so the trait is not object-safe"
    if shape.is_generic:
        return "refused", "it has type parameters, so the trait is not object-safe"
    if shape.consumes:
        return "limited", "it cannot be called on a `dyn` value, unless it takes `self: Box<Self>` instead"
    return None


def swift(shape: Shape) -> Verdict:
    if shape.takes_more:
        return "limited", "it takes a `Self`, so it cannot be called across erased values"
    if shape.result == "taken in":
        return (
            "limited",
            "its result holds `Self` where that cannot be erased, so it cannot be called on an erased value",
        )
    if not shape.has_receiver:
        return "limited", "it is static, and is called through `type(of:)` on some value"
    return None


def go(shape: Shape) -> Verdict:
    if shape.is_generic:
        return "refused", "an interface's method cannot have type parameters"
    if not shape.has_receiver:
        return "limited", "every method has a receiver, so it needs a value that it ignores"
    if shape.takes_more:
        return "limited", "it takes an interface argument, and a run-time assertion checks the type"
    if shape.result or shape.calls_back:
        return "limited", "there is no `Self`, so each type's method must name the interface in its place"
    return None
