"""Instance search as a tree: each goal, the candidate that search took for it, and the goals that this one needs."""

from pellucid.diagnostics import counted
from pellucid.reports import Candidate, SearchTree
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.classes.instances import aside_line

_LONGEST_OPEN_CHAIN = 6
_MOST_OPEN_MISSES = 6
_ORIGINS = {"scope": "in scope", "superclass": "superclass", "instance": "instance"}
_FAILURES = {
    "no instance": "No dictionary in scope and no instance matches `{goal}`.",
    "ambiguous": "Several instances match `{goal}`, and none is the most specific.",
    "too deep": "Search for `{root}` needs goal after goal, more than {allowed} deep.",
    "waiting": "`{goal}` has unknown parts, and search does not guess.",
}


def search_view(tree: SearchTree) -> doc.Block:
    leaf = tree.failing_leaf
    if leaf is None:
        return doc.Card("Instance search", doc.code(tree.goal), [_chain(tree)], "good")
    failure = "No instance that can be used matches `{goal}`." if tree.aside else _FAILURES[leaf.outcome]
    lead = doc.prose(failure.format(goal=leaf.goal, root=tree.goal, allowed=leaf.depth - 1))
    return doc.Card("Failed search", lead, [*map(aside_line, tree.aside), _chain(tree)], "error")


def _subgoals(tree: SearchTree) -> list[SearchTree]:
    return [goal for candidate in tree.candidates for goal in candidate.subgoals]


def _chain(tree: SearchTree) -> doc.Block:
    """A goal and all below it. The middle of a long run of single subgoals is folded, and is not indented."""
    run = [tree]
    while len(below := _subgoals(run[-1])) == 1:
        run += below
    if len(run) <= _LONGEST_OPEN_CHAIN:
        return _goal(tree, [_chain(goal) for goal in _subgoals(tree)])
    first, second, third, *middle, last = run
    summary = doc.line(doc.Quiet(f"{counted(len(middle), 'more step')}, each needed by the one before"))
    folded = doc.Folded(summary, doc.Stack([_goal(step, []) for step in middle]))
    return _goal(first, [_goal(second, [_goal(third, [folded, _chain(last)])])])


def _goal(tree: SearchTree, below: list[doc.Block]) -> doc.Tree:
    if tree.outcome == "found":
        verdict = doc.Badge("found above" if tree.is_repeated else "found", "good")
    elif tree.failing_leaf is tree:
        verdict = doc.Badge(tree.outcome, "error")
    else:
        verdict = doc.Badge("fails below", "warning")
    label = doc.line(doc.Code(tree.goal, "keyword"), verdict, doc.Quiet(f"depth {tree.depth}"))
    rows: list[doc.Block] = [doc.prose(each) for each in tree.determined]
    rows += [_candidate(each) for each in tree.candidates if each.verdict != "no match"]
    if misses := [each for each in tree.candidates if each.verdict == "no match"]:
        verb = "does" if len(misses) == 1 else "do"
        summary = doc.line(doc.Quiet(f"{counted(len(misses), 'candidate')} that {verb} not match"))
        table = doc.Table([], [[doc.code(each.text), doc.note(each.reason)] for each in misses])
        rows.append(doc.Folded(summary, table, is_open=not rows and len(misses) <= _MOST_OPEN_MISSES))
    return doc.Tree(label, rows + below)


def _candidate(candidate: Candidate) -> doc.Line:
    parts: list[doc.Inline] = [doc.Quiet(_ORIGINS[candidate.origin]), doc.Code(candidate.text)]
    if candidate.verdict == "chosen":
        parts.append(doc.Badge("chosen", "info"))
    else:
        parts.append(doc.Badge(candidate.verdict, "error" if candidate.verdict == "tied" else "neutral"))
    return doc.prose(candidate.reason, *parts)
