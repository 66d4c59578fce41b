"""XML entities in place of namespaces, as in ROBOT's --xml-entities."""

import re

_NAMESPACE = re.compile(rb'\n +xmlns:([A-Za-z][\w.-]*)="([^"%&]+)"')
_PREDEFINED = (b"amp", b"lt", b"gt", b"apos", b"quot")


def with_xml_entities(document: bytes) -> bytes:
    """Takes RDF/XML as `rdfxml.write` lays it out."""
    declaration, _, body = document.partition(b"\n")
    names = {
        iri: name for name, iri in _NAMESPACE.findall(body[: body.index(b">")]) if name not in _PREDEFINED
    }
    longest_first = b"|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    start = re.compile(rb'( rdf:(?:about|resource|datatype)=")(' + longest_first + b")")
    entities = b"".join(b'    <!ENTITY %b "%b">\n' % (name, iri) for iri, name in names.items())
    shortened = start.sub(lambda found: b"%b&%b;" % (found[1], names[found[2]]), body)
    return b"%b\n<!DOCTYPE rdf:RDF [\n%b]>\n%b" % (declaration, entities, shortened)
