"""Writing SVG."""

from xml.etree.ElementTree import Element, tostring

from pellucid_kernel.views import document as doc

INK, FAINT_INK, FRAME = "#1c2330", "#566072", "#7d8799"
_FONT = "Menlo,'DejaVu Sans Mono',Consolas,monospace"


def element(tag: str, text: str | None = None, /, **attributes: str | float | None) -> Element:
    """An underscore in an attribute's name stands for a dash, and one that is `None` is left out."""
    made = Element(tag, {name.replace("_", "-"): str(each) for name, each in attributes.items() if each is not None})
    made.text = text
    return made


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: str | float | None) -> Element:
    parent.append(element(tag, text, **attributes))
    return parent[-1]


def canvas(left: int, top: int, width: int, height: int) -> Element:
    view = f"{left} {top} {width} {height}"
    svg = element("svg", viewBox=view, width=width, height=height, font_size=11, font_family=_FONT)
    svg.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "xml:space": "preserve"}
    return svg


def printable(text: str) -> str:
    """XML has no way at all to write most control characters."""
    return "".join(each if each.isprintable() else "\ufffd" for each in text)


def picture(svg: Element, description: str) -> doc.Picture:
    return doc.Picture(tostring(svg, encoding="unicode"), description)
