"""The XML under RDF/XML, against the standard library's tree."""

import random
from io import BytesIO
from xml.etree import ElementTree

import pytest

from ontocarve.formats import xml_check, xml_elements
from ontocarve.formats.context import Context
from ontocarve.formats.rdf import rdfxml
from ontocarve.owl.code import numbering
from ontocarve.owl.errors import InputError
from tests.formats.rdf.graphs import rdf_xml

PROLOG = """<?xml version="1.0" encoding="{}"?><!-- <a> -->
<!DOCTYPE a [<!ENTITY e "x&#10;&#38;#60;'"> <!-- ]> ' --> <?p ]> ?> <!ENTITY m "<b c='&e;'>&e;</b>">
<!ENTITY n "1&m;2"> <!ATTLIST b d CDATA "default">]>"""
VALUES = ("é", " ", "\r\n", "\r", "\t", ">", "/", "=", "&amp;", "&#x3c;", "&#013;", "&e;")
TEXTS = (*VALUES, '"', "&n;", "<![CDATA[<a>&e;]]]>", "<!-- <a> &e; -->", "<?p <a>?>")


def random_element(draws, depth):
    def joined(parts):
        return "".join(draws.choices(parts, k=draws.randrange(4)))

    def space():
        return joined(" \n\t")

    name, quote = draws.choice("ab"), draws.choice("'\"")
    keys = draws.sample("cd", draws.randrange(3))
    tag = name + "".join(f" {key}{space()}={space()}{quote}{joined(VALUES)}{quote}" for key in keys) + space()
    if draws.random() < 0.2:
        return f"<{tag}/>"
    children = (random_element(draws, depth - 1) + joined(TEXTS) for _ in range(draws.randint(0, depth)))
    return f"<{tag}>{joined(TEXTS)}{''.join(children)}</{name}{space()}>"


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_elements_are_the_standard_librarys_wherever_blocks_end(encoding, monkeypatch):
    draws = random.Random(encoding)
    for _ in range(40):
        content = (PROLOG.format(encoding) + random_element(draws, 4)).encode(encoding)
        monkeypatch.setattr(xml_elements, "_BLOCK_LENGTH", draws.randint(1, 60))
        numbers = numbering()
        found = xml_elements.Elements(BytesIO(content), numbers, (), Context().progress)
        texts = [list(numbers)[text] for text in found.texts]
        templates = [found.templates[found.template_of[tag]] for tag in found.tags]
        tree = list(ElementTree.fromstring(content).iter())
        parents = {child: place for place, parent in enumerate(tree) for child in parent}
        assert [
            (name, dict(attributes), texts[start], texts[end], parent)
            for (name, attributes), start, end, parent in zip(
                templates, found.starts, found.ends, found.parents, strict=True
            )
        ] == [
            (each.tag, each.attrib, each.text or "", each.tail or "", parents.get(each, -1)) for each in tree
        ]


@pytest.mark.parametrize("ending", ["", "<A></B>", "<A>text</A>", "<A><p>&unknown;</p></A>"])
def test_a_check_in_another_process_changes_nothing(ending, tmp_path, monkeypatch):
    def outcome():
        try:
            with path.open("rb") as file:
                return set(rdfxml.read(file, Context()).axioms)
        except InputError as error:
            return error.detail

    classes = (
        f'<owl:Class rdf:ID="C{n}"><rdfs:label>{"x" * 30_000}</rdfs:label></owl:Class>\n' for n in range(80)
    )
    path = tmp_path / "large.owl"
    path.write_text(rdf_xml("".join(classes) + ending))
    expected = outcome()
    assert expected.startswith("Line 82") if ending else len(expected) == 160
    monkeypatch.setattr(xml_check, "BYTES_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(xml_check.os, "cpu_count", lambda: 2)
    if not ending:
        monkeypatch.delattr(xml_check.Check, "_check_here")
    assert outcome() == expected
