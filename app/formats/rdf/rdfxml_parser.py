"""The RDF/XML grammar, applied to all elements at once.

pyoxigraph's parser would need expat to rewrite each file first, for entities, encodings and line ends,
and would still refuse CDATA and the names that old ontologies use, such as rdf:ID="1.0".
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import numpy as np

from ontocarve.formats.grammar import Malformed
from ontocarve.formats.rdf import rdfxml_tags as tags
from ontocarve.formats.rdf.graph import DEFAULT_BASE
from ontocarve.formats.rdf.rdfxml_tags import MARKUP, MEMBERS, PROPERTIES, VALUE, Scope, Tag
from ontocarve.formats.rdf.triples import Triples, Value
from ontocarve.formats.rdf.vocabulary import rdf
from ontocarve.formats.xml import XML, escape_attribute, escape_text, resolve
from ontocarve.formats.xml_elements import VARYING, Elements
from ontocarve.owl.arrays import Array, renumbered, stable_order
from ontocarve.owl.code import numbering
from ontocarve.owl.expressions import Literal
from ontocarve.owl.progress import Progress
from ontocarve.owl.table import Rows
from ontocarve.owl.vocabulary import RDF, is_reserved

MAX_DEPTH = 1_024

_NO_NODE = np.iinfo(np.int32).min


def parse_rdfxml(stream: BinaryIO, progress: Progress) -> Triples:
    triples = Triples()
    identifiers = (tags.ABOUT, tags.ID, tags.NODE_ID, tags.RESOURCE)
    grammar = _Grammar(Elements(stream, triples.table.texts, identifiers, progress), triples)
    grammar.check()
    triples.columns = grammar.columns()
    return triples


class _Grammar:
    """Applies the grammar. Each of its arrays has an entry per element."""

    def __init__(self, elements: Elements, triples: Triples) -> None:
        self._elements, self._triples, self._iris = elements, triples, triples.table.iris
        self._texts = list(triples.table.texts)
        self._faults: list[tuple[int, Malformed]] = []
        """Each fault with its event. Of two at one event, the first added is reported."""
        self._templates = elements.template_of[elements.tags]
        self._scopes, self._scope_of = self._scoped()

        keys, places = renumbered(self._scope_of.astype(np.int64) * len(elements.templates) + self._templates)
        scoped = [(elements.templates[t], self._scopes[s]) for s, t in _pairs(keys, len(elements.templates))]
        holds = np.array([tags.parse_type(*each) for each in scoped], np.int8)[places]
        template, scope = scoped[places[0]]
        is_wrapped = tags.expanded_name(template.name, scope, True).replace(" ", "") == rdf.RDF
        holds[0] = PROPERTIES if is_wrapped else VALUE
        self._in_markup = elements.inherited(holds == MARKUP) > 0
        # Nodes and properties alternate, but a property may stand for its node too.
        is_odd = (elements.depths + elements.inherited(holds == PROPERTIES)) & 1
        is_read = ~self._in_markup
        is_read[0] = not is_wrapped
        self._is_property, self._is_node = is_read & (is_odd == 1), is_read & (is_odd == 0)

        keys, self._tag_of = renumbered(places * 3 + self._is_property + 2 * self._is_node)
        self._errors: dict[int, Malformed] = {}
        self._tags: list[Tag] = []
        for place, role in _pairs(keys, 3):
            try:
                self._tags.append(tags.tag_of(*scoped[place], role == 1) if role else Tag())
            except Malformed as fault:
                self._errors[len(self._tags)] = fault
                self._tags.append(Tag())
        self._holds = self._each(lambda tag: tag.holds, np.int8)
        self._has_node = self._each(
            lambda tag: bool(tag.identifier or tag.attributes or tag.holds == PROPERTIES)
        )
        self._is_text = self._is_property & (self._holds == VALUE) & ~self._has_node & (elements.sizes == 0)

    def check(self) -> None:
        elements, starts, parents = self._elements, self._elements.starts, self._elements.parents
        is_free = np.zeros(len(elements.texts), np.bool_)
        is_free[starts[self._is_text | self._in_markup | (self._holds == MARKUP)]] = True
        is_free[elements.ends[self._in_markup]] = True
        is_stray = np.zeros(len(self._texts), np.bool_)
        is_stray[elements.texts[~is_free]] = True
        is_stray[is_stray] = [bool(self._texts[text].strip()) for text in np.flatnonzero(is_stray).tolist()]
        for event in _first(is_stray[elements.texts] & ~is_free):
            cause = (
                f"the text {self._texts[elements.texts[event]].strip()[:40]!r} stands where RDF/XML allows "
                'only elements; markup inside a value needs escaping or rdf:parseType="Literal"'
            )
            self._faults.insert(0, (event + 1, Malformed(cause)))
        for at in _first(np.isin(self._tag_of, list(self._errors))):
            self._faults.append((starts[at], self._errors[self._tag_of[at]]))
        for at in _first(self._is_value() & (self._has_node[parents] | ~elements.is_first)):
            cause = f"the property <{self._tag(parents[at]).name}> has more than one value in one element"
            self._faults.append((starts[at], Malformed(cause)))
        # A long list is not deep.
        steps = self._each(lambda tag: 1 + (tag.holds == PROPERTIES) - 2 * (tag.name == rdf.rest), np.int8)
        steps[~self._is_property] = ~self._in_markup[~self._is_property]
        depths = np.maximum(elements.inherited(steps) + steps, elements.inherited(self._in_markup))
        for at in _first(depths > MAX_DEPTH):
            fault = Malformed(f"elements are nested more than {MAX_DEPTH:,} deep", "nesting_limit")
            self._faults.append((starts[at], fault))
        if self._faults:
            elements.refuse(*min(self._faults, key=lambda fault: fault[0]))
        elements.finish()

    def columns(self) -> Array:
        """A node's own triples come at its start, and a property's at its end."""
        elements, iris, rows = self._elements, self._iris, Rows(5)
        nodes = self._nodes()
        names = self._each(lambda tag: iris[tag.name], np.int32)
        typed = np.flatnonzero(self._is_node & (names != iris[rdf.Description]))
        rows.add(elements.starts[typed], nodes[typed], iris[rdf.type], 0, names[typed])
        for at in self._where(lambda tag: bool(tag.attributes)):
            for predicate, value in self._tag(at).attributes:
                rows.flat.extend((elements.starts[at], nodes[at], iris[predicate], *self._value(value)))

        forms, values = self._literals()
        values[self._has_node] = nodes[self._has_node]
        children = np.flatnonzero(self._is_value())
        values[elements.parents[children]] = nodes[children]
        self._add_lists(rows, nodes, values)
        items: Counter[int] = Counter()
        for at in np.flatnonzero(self._is_property & (names == iris[rdf.li])).tolist():
            items[parent := elements.parents[at]] += 1
            names[at] = iris[f"{RDF}_{items[parent]}"]

        for at in self._where(lambda tag: tag.statement is not None):
            tag = self._tag(at)
            reference = elements.values[elements.tags[at]] if tag.statement == VARYING else tag.statement
            rows.add(
                elements.ends[at],
                iris[resolve(tag.scope.base, f"#{reference}")],
                [iris[part] for part in (rdf.type, rdf.subject, rdf.predicate, rdf.object)],
                (0, 0, 0, forms[at]),
                (iris[rdf.Statement], nodes[elements.parents[at]], names[at], values[at]),
            )
        stated = np.flatnonzero(self._is_property)
        events, *others = rows.array().T
        order = stable_order(np.append(elements.ends[stated], events))
        columns = np.empty((4, len(order)), np.int32)
        for column, own, rest in zip(
            columns, (nodes[elements.parents], names, forms, values), others, strict=True
        ):
            np.append(own[stated], rest).take(order, out=column, mode="clip")
        return columns

    def _scoped(self) -> tuple[list[Scope], Array]:
        """The scopes, and the one inside each element."""
        elements = self._elements
        declared = tags.declared_namespaces(elements.templates[self._templates[0]])
        self._triples.prefixes = {prefix: namespace for prefix, namespace in declared.items() if namespace}
        # Without xml:base, rdf:ID="A" and the element <A> are surely meant to be one name.
        default = declared.get("")
        base = resolve(DEFAULT_BASE, default) if default and not is_reserved(default) else DEFAULT_BASE
        scopes = [Scope(frozenset(), base, "")]
        numbers: defaultdict[Scope, int] = numbering(scopes)
        inner: dict[tuple[int, int], int] = {}
        scope_of = np.zeros(len(self._templates), np.int32)
        changing = np.flatnonzero(
            np.array(list(map(tags.changes_scope, elements.templates)))[self._templates]
        )
        for at, template, size in zip(
            changing.tolist(),
            self._templates[changing].tolist(),
            elements.sizes[changing].tolist(),
            strict=True,
        ):
            outer = scope_of.item(at)
            if (template, outer) not in inner:
                try:
                    scope = tags.inner_scope(elements.templates[template], scopes[outer])
                except Malformed as fault:
                    self._faults.append((elements.starts[at], fault))
                    break
                if scope not in numbers:
                    scopes.append(scope)
                inner[template, outer] = numbers[scope]
            if inner[template, outer] != outer:
                scope_of[at : at + size + 1] = inner[template, outer]
        return scopes, scope_of

    def _nodes(self) -> Array:
        """The node that an element is, or that a property element names or describes."""
        elements, iris = self._elements, self._iris
        named = np.flatnonzero(self._each(lambda tag: bool(tag.identifier)))
        spellings = elements.tags[named]
        keys, places = renumbered(spellings.astype(np.int64) * len(self._tags) + self._tag_of[named])
        found = []
        for spelling, place in _pairs(keys, len(self._tags)):
            tag = self._tags[place]
            text = elements.values[spelling] if tag.reference == VARYING else tag.reference
            if tag.identifier == tags.NODE_ID:
                found.append(self._triples.blank(text))
            elif tag.identifier == tags.ID:
                found.append(iris[resolve(tag.scope.base, "#" + text)])
            else:
                found.append(iris[text if text.startswith("http://") else resolve(tag.scope.base, text)])
        nodes = np.full(len(elements.tags), _NO_NODE, np.int32)
        nodes[named] = np.array(found, np.int32)[places]
        is_blank = self._has_node & (nodes == _NO_NODE)
        nodes[is_blank] = self._triples.new_blanks(int(is_blank.sum()))
        return nodes

    def _literals(self) -> tuple[Array, Array]:
        """The form and the text of each property element that holds a literal."""
        elements, literal = self._elements, self._triples.literal
        forms = self._each(
            lambda tag: literal(tags.text_of("", tag.datatype, tag.scope.language))[0], np.int32
        )
        forms[~self._is_text] = 0
        values = elements.texts[elements.starts]
        # The text of an rdf:PlainLiteral may end in a language tag.
        for at in self._where(lambda tag: tag.datatype == rdf.PlainLiteral):
            if self._is_text[at]:
                text = tags.text_of(self._texts[values[at]], rdf.PlainLiteral, self._tag(at).scope.language)
                forms[at], values[at] = literal(text)
        for at in self._where(lambda tag: tag.holds == MARKUP):
            forms[at], values[at] = literal(Literal("".join(self._markup(at)), rdf.XMLLiteral))
        return forms, values

    def _add_lists(self, rows: Rows, nodes: Array, values: Array) -> None:
        elements, iris = self._elements, self._iris
        values[self._holds == MEMBERS] = iris[rdf.nil]
        members = np.flatnonzero(
            self._is_node & (self._holds[elements.parents] == MEMBERS) & (elements.depths > 0)
        )
        members = members[stable_order(elements.parents[members])][::-1]
        cells, is_head = self._triples.new_blanks(len(members)), elements.is_first[members]
        values[elements.parents[members[is_head]]] = cells[is_head]
        events = elements.ends[elements.parents[members]]
        rows.add(events, cells, iris[rdf.first], 0, nodes[members])
        rows.add(
            events, cells, iris[rdf.rest], 0, np.where(np.roll(is_head, 1), iris[rdf.nil], np.roll(cells, 1))
        )

    def _markup(self, holder: int) -> Iterator[str]:
        """The content of an rdf:parseType="Literal" element, as text that stands on its own."""
        elements, at = self._elements, holder + 1
        opened = [("", {"": "", "xml": XML})]
        for event in range(elements.starts[holder], elements.ends[holder]):
            if at < len(elements.starts) and event == elements.starts[at]:
                name, attributes = elements.templates[self._templates[at]]
                scope, own = self._scopes[self._scope_of[at]], elements.values[elements.tags[at]]
                stated = sorted(
                    (tags.expanded_name(key, scope, False), key, own if text == VARYING else text)
                    for key, text in attributes
                    if key.partition(":")[0] != "xmlns"
                )
                names = [
                    (tags.expanded_name(name, scope, True), name),
                    *(each[:2] for each in stated if ":" in each[1]),
                ]
                used = {short.rpartition(":")[0]: full.rpartition(" ")[0] for full, short in names}
                outer = opened[-1][1]
                new = [
                    (f"xmlns:{p}".rstrip(":"), iri) for p, iri in sorted(used.items()) if outer.get(p) != iri
                ]
                listed = (f' {key}="{escape_attribute(text)}"' for *_, key, text in (*new, *stated))
                yield f"<{name}{''.join(listed)}>"
                opened.append((name, outer | used))
                at += 1
            elif len(opened) > 1:
                yield f"</{opened.pop()[0]}>"
            yield escape_text(self._texts[elements.texts[event]])

    def _is_value(self) -> Array:
        """Whether it is a node that stands as a property's value."""
        mask: Array = self._is_node & (self._is_property & (self._holds == VALUE))[self._elements.parents]
        mask[0] = False
        return mask

    def _value(self, term: str | Literal) -> Value:
        return (0, self._iris[term]) if isinstance(term, str) else self._triples.literal(term)

    def _tag(self, element: int) -> Tag:
        return self._tags[self._tag_of[element]]

    def _each(self, measure: Callable[[Tag], int], dtype: Any = np.bool_) -> Array:
        return np.array(list(map(measure, self._tags)), dtype).take(self._tag_of)

    def _where(self, holds: Callable[[Tag], bool]) -> list[int]:
        return np.flatnonzero(self._each(holds)).tolist() if any(map(holds, self._tags)) else []


def _pairs(keys: Array, width: int) -> Iterator[tuple[int, int]]:
    return zip((keys // width).tolist(), (keys % width).tolist(), strict=True)


def _first(mask: Array) -> list[int]:
    return [int(mask.argmax())] if mask.any() else []
