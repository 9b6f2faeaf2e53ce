"""The seal: the last line of a built check, which says what the check may trust.

    # seal 06_type_classes: Coin/kq3Vx0aTn_Ew; import Data.Nat/0bYcA7m-PzQe; worth?Wd1s9JxLr2Ho; worth:pE4u_07hZcMa

A learner controls every other cell, and the files beside the notebook. So the seal lists each *provided* declaration
that the check rests on, however indirectly, with a digest of its tokens and of what its names meant (`/`). It also
lists what the learner is *asked* for, with a digest of the key (`?`). The check then sees these and nothing else.
A digest of an asked function's type (`:`) decides no verdict, and only helps to explain one.
"""

import re
from base64 import urlsafe_b64encode
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from pellucid.core import terms as t
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, Function, Instance, Symbol
from pellucid.elaborate.namespace import Import, Namespace, names_of
from pellucid.elaborate.showing import show
from pellucid.session import Session
from pellucid.session.checking import Checked
from pellucid.session.entries import Entry, derived_for
from pellucid_tiers.checks.deriving import fingerprints_deriving_less
from pellucid_tiers.checks.results import Report
from pellucid_tiers.checks.sandbox import Sandbox
from pellucid_tiers.checks.unusable import does_not_check

_LINE = re.compile(r"^# (graded )?seal ([^:\n]+):(.*)", re.MULTILINE)
_PART = re.compile(r" (.+?)([/?:])([\w-]{12})(?:;|\s*$)")
_DIGEST_BYTES = 9


class Part(NamedTuple):
    title: str
    digest: str


@dataclass(frozen=True)
class Seal:
    lesson: str
    provided: tuple[Part, ...]
    asked: tuple[Part, ...]
    signatures: tuple[Part, ...] = ()
    graded: bool = False

    def __str__(self) -> str:
        kinds = zip("/?:", (self.provided, self.asked, self.signatures), strict=True)
        parts = [mark.join(each) for mark, kind in kinds for each in kind]
        return f"# {'graded ' * self.graded}seal {self.lesson}: {'; '.join(parts)}".rstrip()

    @classmethod
    def find(cls, text: str) -> "Seal | None":
        """A learner may have written more below it. The build puts its own last."""
        if not (lines := list(_LINE.finditer(text))):
            return None
        line = lines[-1]
        parts = _PART.findall(line[3])
        provided, asked, signatures = [tuple(Part(*each[::2]) for each in parts if each[1] == mark) for mark in "/?:"]
        return cls(line[2], provided, asked, signatures, bool(line[1]))


def make_seal(lesson: str, tried: Sandbox, answers: Collection[str], latest: str, *, rejects: bool) -> Seal:
    """Seal a check that has just been `tried` with everything in view, and with the solutions in the session.

    `answers` are the ids of the answer cells so far, and `latest` that of this exercise's own.
    """
    session, used, sought = tried.lender, tried.used, tried.sought
    entries = session.entries.all()

    def is_sought(symbol: Symbol) -> bool:
        return not sought.isdisjoint(names_of(symbol))

    def is_asked(entry: Entry, symbol: Symbol) -> bool:
        in_reach = entry.cell == latest or not used.isdisjoint(entry.symbols)
        return entry.cell in answers and (symbol in used or (in_reach and is_sought(symbol)))

    asked = [symbol for entry in entries for symbol in entry.symbols if is_asked(entry, symbol)]
    needed = session.entries.providers(used.union(*map(_in_signature, asked)))
    needed |= {entry for entry in entries if entry.cell not in answers and any(map(is_sought, entry.symbols))}
    needed |= {entry for entry, imported in session.entries.imports.items() if _offers(imported, sought)}
    if rejects:
        # A search that fails uses no instance, but its error depends on those that it met.
        needed |= {
            entry
            for entry in entries
            for symbol in entry.symbols
            if isinstance(symbol, Instance) and entry.cell not in answers
            if session.entries.providers(_in_signature(symbol)) <= needed
        }
    for entry in reversed(entries):
        if entry in needed and entry.cell not in answers:
            needed |= {session.entries.by_key[key] for key in entry.needs}
    provided = [_provided(session, entry) for entry in entries if entry in needed and entry.cell not in answers]
    imports = [each for entry, each in session.entries.imports.items() if entry in needed and entry.cell in answers]
    asked_parts = [_imported(session, each.module) for each in imports] + [_asked(session, each) for each in asked]
    functions = [each for each in asked if isinstance(each, Function) and not isinstance(each, Instance)]
    signatures = [Part(each.name, _digest(_type_of(session, each))) for each in functions]
    return Seal(lesson, tuple(provided), tuple(dict.fromkeys(asked_parts)), tuple(signatures))


def changed_signatures(seal: Seal, session: Session, answers: Collection[Symbol]) -> dict[str, str]:
    """The answers whose types are not the solution's, with those types. An older seal knows only the parameters'."""
    typed, identities = {each.title for each in seal.signatures}, {each.digest for each in seal.asked}
    return {
        each.name: _type_of(session, each)
        for each in answers
        if _identity(each) not in identities
        or (each.name in typed and Part(each.name, _digest(_type_of(session, each))) not in seal.signatures)
    }


def _type_of(session: Session, symbol: Symbol) -> str:
    return show(session.new_cell().job(is_statement=True).scope(), symbol.type)


def open_seal(seal: Seal, session: Session) -> tuple[Sandbox, list[Symbol]] | Report:
    """A sandbox with what the seal lists, and the learner's symbols in it; or else the reason that there is none."""
    entries = [entry for entry in session.entries.all() if entry.meaning]
    titles = {each.title for each in seal.provided}
    found = {_as_provided(seal, session, entry): entry for entry in entries if _title(entry) in titles}
    lost = [each.title for each in seal.provided if each not in found]
    if refusal := does_not_check(session, _unusable_answers(seal, session, entries)):
        return refusal
    if lost:
        refusal = does_not_check(session, lost[:1], f"the lesson's `{lost[0]}`")
        strangers = [entry for part, entry in found.items() if part not in seal.provided]
        return refusal or _not_as_provided(lost[0], strangers)
    trusted = [found[each] for each in seal.provided]
    imports = [entry.meaning for entry in trusted if isinstance(entry.meaning, Import)]
    # An instance that was derived for a provided type answers no exercise.
    provided_names = {symbol.name for entry in trusted for symbol in entry.symbols}
    theirs = [entry for entry in entries if entry not in trusted and provided_names.isdisjoint(derived_for(entry.node))]
    own = {_identity(symbol): symbol for entry in theirs for symbol in entry.symbols}
    own_imports = [(_imported(session, each.module), each) for each in session.namespace.imports]
    imports += [each for part, each in own_imports if part in seal.asked]
    answers = [own[each.digest] for each in seal.asked if each.digest in own]
    sandbox = Sandbox(session, [symbol for entry in trusted for symbol in entry.symbols] + answers, imports)
    for part in [each for each in seal.asked if each.digest not in own and each not in dict(own_imports)]:
        namesakes = [each for each in own.values() if each.name == part.title and each not in answers]
        if not namesakes:
            return _not_declared(part.title, session)
        if not isinstance(namesakes[-1], Function) or isinstance(namesakes[-1], Instance):
            return Report("failed", (f"your `{part.title}` is not the one that the exercise asks for",))
        if sandbox.namespace.visible(part.title):
            return Report("failed", (f"your `{part.title}` has other parameters than the exercise asks for",))
        # The name means nothing else here, so the check itself can say what is wrong with this one's type.
        sandbox.namespace.add(namesakes[-1])
        answers.append(namesakes[-1])
    return sandbox, answers


def _unusable_answers(seal: Seal, session: Session, entries: list[Entry]) -> list[str]:
    """Those that are missing, or that a cell which does not check would have declared again."""
    present = {_identity(symbol): symbol for entry in entries for symbol in entry.symbols}
    blocked = {name for name, cell in session.entries.broken.items() if name in cell.blocks and cell.visit.placed}
    return [each.title for each in seal.asked if each.digest not in present or present[each.digest].name in blocked]


def _not_declared(title: str, session: Session) -> Report:
    if title.removeprefix("import ") in {each.module.module for each in session.namespace.imports}:
        return Report("failed", (f"`{title}` finds a module that is not the lesson's",))
    return Report("waiting", (f"`{title}` is not declared yet; write your answer above this check, and run its cell",))


def _not_as_provided(title: str, strangers: list[Entry]) -> Report:
    if not any(_title(entry) == title for entry in strangers):
        return Report(
            "waiting",
            (f"this check needs the lesson's `{title}`; run the cells above it, or bring it back if it is gone",),
        )
    if title.startswith("import "):
        problem = "is not the lesson's: it opens other names, or a `.pel` file beside the notebook differs"
    else:
        problem = "is not the one that the lesson provided: it was changed, or it uses a name that you have redefined"
    return Report("failed", (f"`{title}` {problem}. Undo that, and run the lesson's cell again.",))


def _title(entry: Entry) -> str:
    return f"import {entry.title}" if isinstance(entry.meaning, Import) else entry.title


def _provided(session: Session, entry: Entry) -> Part:
    if isinstance(entry.meaning, Import):
        return Part(_title(entry), _digest([*entry.keys.values(), _imported(session, entry.meaning.module).digest]))
    assert entry.meaning
    return Part(entry.title, _digest(_meaning(entry.meaning)))


def _as_provided(seal: Seal, session: Session, entry: Entry) -> Part:
    """The seal's own part for the entry, if they differ only in that the entry derives more."""
    part, meaning = _provided(session, entry), entry.meaning
    if part in seal.provided or not isinstance(meaning, Checked):
        return part
    plainer = (Part(part.title, _digest(_meaning(meaning, each))) for each in fingerprints_deriving_less(entry.node))
    return next((each for each in plainer if each in seal.provided), part)


def _imported(session: Session, module: Namespace) -> Part:
    """The standard library goes by name alone, so that a seal outlives an upgrade. A file goes by all that it says."""
    contents = []
    for each in module.reachable():
        symbols = [one for table in each.symbols.values() for one in table]
        symbols += [one for forms in each.instances.values() for table in forms.values() for one in table]
        declarations = set() if each.library else {session.entries.catalogue[one] for one in symbols}
        contents.append((each.module, each.library, sorted(_meaning(one) for one in declarations)))
    return Part(f"import {module.module}", _digest(sorted(contents)))


def _meaning(checked: Checked, fingerprint: str = "") -> str:
    """A declaration's tokens, and which declaration each of its names stood for. Those have parts of their own."""
    used = checked.declaration.used - checked.declaration.unsealed
    meanings = sorted({(each.module, each.key, each.name) for each in used})
    return repr([fingerprint or checked.declaration.node.fingerprint, meanings])


def _asked(session: Session, symbol: Symbol) -> Part:
    title = symbol.name
    if isinstance(symbol, Constructor) and symbol.name != symbol.data.name:
        title = f"{symbol.data.name}.{title}"
    elif len(symbol.key) > 1 and len(session.namespace.symbols.get(title, ())) > 1:
        title += f"({', '.join(form.rpartition('.')[2] for form in symbol.key[1:])})"
    return Part(title, _identity(symbol))


def _identity(symbol: Symbol) -> str:
    """An instance's name spells its variables, which are the learner's to choose."""
    return _digest([symbol.key, "" if isinstance(symbol, Instance) else symbol.name])


def _digest(facts: object) -> str:
    return urlsafe_b64encode(blake2b(ascii(facts).encode(), digest_size=_DIGEST_BYTES).digest()).decode()


def _in_signature(symbol: Symbol) -> set[Symbol]:
    return {each.symbol for each in t.subterms(ReadBack(Reducer()).term(symbol.type)) if isinstance(each, t.Global)}


def _offers(imported: Import, names: set[str]) -> bool:
    module = imported.module
    return any(
        f".{module.module}".endswith(f".{name}") or (imported.opens(name) and module.exported(name)) for name in names
    )
