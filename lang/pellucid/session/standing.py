"""How a notebook's outputs stand to its text: which are out of date, and what has to run before a cell can."""

from pellucid.core.variables import Variable
from pellucid.session.notebook import Notebook, Run
from pellucid.session.pages import Page
from pellucid.session.versions import Visit, change_between


def outdated(notebook: Notebook) -> dict[str, str]:
    """The cells that would not give now what they last gave, each with the reason."""
    reasons = {}
    for page in notebook.pages:
        if (run := notebook.runs.get(page.id)) and (reason := _reason(notebook, page, run)):
            reasons[page.id] = reason
    notebook.tidy()
    return reasons


def needs(notebook: Notebook, cell: str) -> list[str]:
    """From the top: the cells that bind what this one lacks, and those with assignments to it that have not run."""
    if cell not in notebook.places:
        return []
    variables, place = notebook.session.variables, notebook.places[cell]
    wanted = _inputs(notebook, notebook.pages[place], _read(notebook, notebook.pages[place]))
    above = [reading for page in notebook.pages[:place] if (reading := notebook.reading_of(page.id))]
    needed, rebound = list[Visit](), set[Variable]()

    def is_needed(visit: Visit) -> bool:
        return any(
            variable in rebound
            or variables.is_missing(variable)
            or (variable in statement.changed and statement not in variables.assigned.get(variable, ()))
            for statement in visit.statements
            for variable in wanted.intersection(statement.bound + statement.changed)
        )

    while found := [each for each in above if not each.failed and each not in needed and is_needed(each)]:
        needed += found
        wanted.update(*[statement.inputs for visit in found for statement in visit.statements])
        rebound.update(*[statement.bound for visit in found for statement in visit.statements])
    return [visit.cell for visit in above if visit in needed and visit.cell]


def _read(notebook: Notebook, page: Page) -> Visit:
    """Read the cell, and leave the scope as it is above it."""
    place = notebook.places[page.id]
    notebook.look_from(page.id)
    notebook.seek(place + 1)
    reading = notebook.reading_of(page.id)
    assert reading
    notebook.seek(place)
    return reading


def _inputs(notebook: Notebook, page: Page, reading: Visit) -> set[Variable]:
    """The variables of other cells that it uses. A magic may use any that it names, and so may code that fails."""
    bindings = notebook.session.variables.current
    own = {each for statement in reading.statements for each in statement.bound}
    found = {each for statement in reading.statements for each in statement.inputs if each in bindings.origins}
    for word in page.words if page.has_magics or reading.failed else ():
        found.update(filter(None, [bindings.not_reached(word) or bindings.get(word)]))
    return found - own


def _reason(notebook: Notebook, page: Page, run: Run) -> str:
    if page.source.text.strip() != run.page.source.text.strip():
        return "it has been edited since it ran"
    variables, reading = notebook.session.variables, _read(notebook, page)
    inputs = sorted(_inputs(notebook, page, reading), key=lambda each: each.name)
    now, present = {each.key: each for each in reading.versions}, set(reading.versions)
    for old in run.visit.versions:
        if old not in present:
            return change_between(old, now[old.key]) if old.key in now else "a cell above changed"
    if run.was_refused and not reading.failed:
        stale = [each.name for each in inputs if variables.problem(each)]
        return f"it needs `{stale[0]}`, whose cell has to run first" if stale else "what it needs has run since"
    meanings = notebook.meanings(page)
    for word in sorted(page.words) if page.has_magics else [each.name for each in inputs]:
        if meanings.get(word) != run.meanings.get(word):
            return f"`{word}` changed"
    # An owner that a later cell has dropped was good when this one ran.
    for variable in [each for each in inputs if each in variables.held]:
        if variables.problem(variable) and not reading.failed:
            return f"it uses `{variable.name}`, which is stale"
    return ""
