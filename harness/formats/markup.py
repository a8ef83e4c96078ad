"""Fields of an XML file, by path."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from harness.formats.sources import Source, Unreadable
from harness.problems import HarnessError, quoted

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_BLOCKS = {"p", "br", "div", "li", "s", "lb", "head", "title", "para", "paragraph", "sentence", "line", "post"}


def xml_fields(source: Source, paths: Mapping[str, str], drop: Collection[str] = ()) -> dict[str, str]:
    """The text at each path, such as `body/p` or `meta/@l1`, at any depth, leaving out the elements in `drop`."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(source.data.lstrip())
    except (ValueError, LookupError) as error:
        raise Unreadable(source.name, f"the XML's encoding cannot be read: {error}. Save it as UTF-8.") from None
    except ElementTree.ParseError as error:
        raise Unreadable(source.name, f"this is not well-formed XML: {error}.", error.position[0]) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # paths need no namespaces
    document = ElementTree.Element("")
    document.append(root)
    fields = {}
    for name, path in paths.items():
        place, attribute = path, ""
        if path.rpartition("/")[2].startswith("@"):
            place, _, attribute = path.rpartition("@")
        try:
            found = [root] if (place := place.strip("/")) in ("", ".") else document.findall(f".//{place}")
        except (SyntaxError, KeyError, TypeError):
            raise HarnessError(f'{quoted(path)} is no XML path. Write it like "body/p" or "meta/@l1".') from None
        values = (element.get(attribute, "") if attribute else "".join(_texts(element, drop)) for element in found)
        fields[name] = "\n".join(map(str.strip, values)).strip()
    return fields


def _texts(element: "Element", drop: Collection[str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag not in drop:
            yield from _texts(child, drop)
        yield "\n" * (child.tag in _BLOCKS and not (child.tail or "")[:1].isspace()) + (child.tail or "")
