"""From a document to the outputs that a client chooses among."""

import json

from pellucid_kernel.views.document import Block
from pellucid_kernel.views.rendering import html, plain
from pellucid_kernel.views.rendering.shorten import shorten

LARGEST_BYTES = 200_000


def bundle(document: Block) -> dict[str, str]:
    """Both forms of the same start of the document, which together stay within `LARGEST_BYTES`."""
    budget = LARGEST_BYTES
    while True:
        shown = shorten(document, budget)
        forms = {"text/plain": plain.draw(shown), "text/html": html.draw(shown)}
        size = len(json.dumps(forms))
        if size <= LARGEST_BYTES:
            return forms
        budget = int(budget * 0.8 * LARGEST_BYTES / size)
