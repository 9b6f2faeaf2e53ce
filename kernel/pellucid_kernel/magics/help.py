"""`%help`: the magics and the error codes, each with an example."""

from difflib import get_close_matches

from pellucid.diagnostics import Failure
from pellucid_kernel import errors
from pellucid_kernel.codes import Code, codes
from pellucid_kernel.magics import Call, Magic, magic
from pellucid_kernel.magics.registry import registry
from pellucid_kernel.views import document as doc


@magic("%help [magic-or-code]", "This list, or one magic or error code with an example.", "%help no-instance")
def help_on(call: Call) -> None:
    topic = call.argument.text
    if not topic:
        call.show(_overview())
        return
    views = topic_views(topic)
    if not views:
        similar = get_close_matches(topic[:40], [*registry().magics, *codes()], n=2, cutoff=0.7)
        raise Failure(errors.UnknownTopic(call.argument, topic, tuple(similar)))
    call.show(*views)


def topic_views(topic: str) -> list[doc.Block]:
    """The magic and the error code that go by this name."""
    word = topic.lstrip("%").removeprefix("error[").removeprefix("warning[").removesuffix("]")
    views = [_magic(each) for name, each in registry().magics.items() if name.lstrip("%") == word]
    if word in codes() and not topic.startswith("%"):
        views.append(_code(codes()[word]))
    return views


def _overview() -> doc.Block:
    magics = doc.Table([], [[doc.code(each.usage), doc.prose(each.summary)] for each in registry().magics.values()])
    listed = doc.Table([], [[doc.code(each.name), doc.prose(each.summary)] for each in codes().values()])
    return doc.Card(
        "Help",
        doc.prose("`%help search` or `%help type-mismatch` explains one, with an example"),
        [magics, doc.Folded(doc.line("Error codes"), listed), *[doc.note(why) for why in registry().unloaded]],
    )


def _magic(found: Magic) -> doc.Block:
    example = doc.Columns([("for example", doc.listing(found.example))])
    return doc.Card("Magic", doc.code(found.usage), [doc.prose(found.summary), example])


def _code(code: Code) -> doc.Block:
    programs = [(f"in {name}", text) for name, text in code.files.items()]
    programs += [("an earlier cell", text) for text in code.earlier]
    programs += [(f"this gives the {code.severity}", code.example)] if code.example else []
    examples = [doc.Columns([(title, doc.listing(text))]) for title, text in programs]
    blocks: list[doc.Block] = [doc.prose(f"{code.summary} {code.advice}"), *examples]
    return doc.Card(code.severity.capitalize(), doc.code(code.name), blocks)
