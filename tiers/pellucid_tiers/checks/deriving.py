"""A learner may derive more for a provided type, as the compiler's own hints suggest."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from pellucid.elaborate.declarations.groups import members_of
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_program

# Enough for a `mutual` block of three types that derive all that there is.
_MOST_TRIED = 512


def fingerprints_deriving_less(node: tree.Declaration) -> Iterator[str]:
    """Those of the declaration with some of its derived classes left out. A seal has only a digest to compare with."""
    attributes = [each for member in members_of(node) for each in member.attributes if each.name == "derive"]
    text = node.span.source.text
    for spellings in islice(product(*map(_shorter, attributes)), _MOST_TRIED) if attributes else ():
        pieces, at = [], node.span.start
        for attribute, spelling in zip(attributes, spellings, strict=True):
            pieces += [text[at : attribute.span.start], spelling]
            at = attribute.span.end
        (declaration,) = parse_program(Source("a provided type", "".join([*pieces, text[at : node.span.end]])))
        assert isinstance(declaration, tree.Declaration)
        yield declaration.fingerprint


def _shorter(attribute: tree.Attribute) -> list[str]:
    names = [each.text for each in attribute.arguments]
    kept = [each for count in range(len(names)) for each in combinations(names, count + 1)]
    return ["", *[f"@derive {', '.join(each)}" for each in kept]]
