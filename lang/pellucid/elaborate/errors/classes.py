"""Mistakes in classes, instances and overloads."""

from pellucid.diagnostics import Diagnostic, ExplainedDiagnostic, listed
from pellucid.host import limits
from pellucid.reports import SearchTree

_LONGEST_CHAIN = 4


class SearchFailed(ExplainedDiagnostic):
    points = "needs `{tree.goal}`"
    tree: SearchTree

    @property
    def leaf(self) -> SearchTree:
        return self.tree.failing_leaf or self.tree

    @property
    def notes(self) -> tuple[str, ...]:
        goals, node = [], self.tree
        while node is not self.leaf:
            goals.append(f"`{node.goal}`")
            node = next(goal for each in node.candidates for goal in each.subgoals if goal.outcome != "found")
        last = "…" if len(goals) > _LONGEST_CHAIN else f"`{self.leaf.goal}`"
        return (", which needs ".join([*goals[:_LONGEST_CHAIN], last]).replace(", which", "", 1),) if goals else ()

    @property
    def explanation(self) -> SearchTree:
        return self.tree


class NoInstance(SearchFailed):
    code = "no-instance"
    says = "there is no instance `{leaf.goal}`"
    advises = "{fix}"
    fix: str


class AmbiguousInstance(SearchFailed):
    code = "ambiguous-instance"
    says = "{tied} fit `{leaf.goal}` equally well"
    advises = "declare `instance {leaf.goal}`, which is more specific than any of them"

    @property
    def tied(self) -> str:
        return listed(each.text for each in self.leaf.candidates if each.verdict == "tied")


class InstanceDepth(SearchFailed):
    code = "instance-depth"
    says = f"the search for `{{tree.goal}}` would go more than {limits.INSTANCE_DEPTH} instances deep"
    advises = "each instance's context should be smaller than its head"


class MissingMethod(Diagnostic):
    code = "missing-method"
    says = "the instance `{head}` does not define {names}"
    head: str
    methods: tuple[tuple[str, str], ...]

    @property
    def names(self) -> str:
        return listed((name for name, _ in self.methods), "or")

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(f"it needs `{name} : {type}`" for name, type in self.methods)


class CannotDerive(Diagnostic):
    code = "cannot-derive"
    says = "`{what}` cannot be derived{where}"
    advises = "write the instance out"
    what: str
    where: str


class CannotBridge(Diagnostic):
    code = "cannot-bridge"
    says = "`@protocol` needs {needs}"
    advises = "Python picks the instance by the type of a method's first argument"
    needs: str


class Overloads(Diagnostic):
    name: str
    arguments: tuple[str, ...]
    candidates: tuple[str, ...]

    @property
    def call(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})" if self.arguments else self.name

    @property
    def notes(self) -> tuple[str, ...]:
        return ("the candidates are:\n" + "\n".join(f"  {each}" for each in self.candidates),)


class NoOverload(Overloads):
    code = "no-overload"
    says = "no `{name}` fits `{call}`"


class AmbiguousOverload(Overloads):
    code = "ambiguous-overload"
    says = "more than one `{name}` fits `{call}`, and none fits best"
    advises = "state a type, as in `(value : Type)`, or qualify the name with its type or module"


class OwnSuperclass(Diagnostic):
    code = "definition-cycle"
    says = "`{name}` cannot be its own {part}"
    name: str
    part: str = "superclass"


class ConflictingInstances(Diagnostic):
    code = "conflicting-instances"
    says = "the instances `{other}` and `{instance}` disagree"
    advises = "the class says `{dependency}`, so instances that agree on the left of the arrow must agree on the right"
    instance: str
    other: str
    dependency: str


class Undetermined(Diagnostic):
    code = "conflicting-instances"
    says = "`{instance}` is an instance for every `{variable}`, and those disagree"
    advises = "the class says `{dependency}`, so `{variable}` has to follow from what is on the left of the arrow"
    instance: str
    dependency: str
    variable: str
