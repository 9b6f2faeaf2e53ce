"""What the pictures share: writing SVG, and the inks that keep them of one family."""

from xml.etree.ElementTree import Element, SubElement, tostring

from pellucid_kernel.views import document as doc

INK, FAINT_INK, FRAME = "#1c2330", "#566072", "#7d8799"
FONT = "Menlo,'DejaVu Sans Mono',Consolas,monospace"


def add(svg: Element, tag: str, text: str | None = None, **attributes: str | float) -> None:
    """An underscore in an attribute's name stands for a dash."""
    written = {
        name.replace("_", "-"): each if isinstance(each, str) else f"{each:g}" for name, each in attributes.items()
    }
    SubElement(svg, tag, written).text = text


def printable(text: str) -> str:
    """XML has no way at all to write most control characters."""
    return "".join(each if each.isprintable() else "\ufffd" for each in text)


def picture(svg: Element, description: str) -> doc.Picture:
    return doc.Picture(tostring(svg, encoding="unicode"), description)
