"""Gathers the clauses that state an ontology's axioms, exactly or as plain copies."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from ontocarve.formats.context import Context
from ontocarve.formats.obo.annotations import TRUE
from ontocarve.formats.obo.clauses import Clauses, Phrasing, Unwritable
from ontocarve.formats.obo.mapping import Mapping, merged_into, plain
from ontocarve.formats.obo.names import PREFIXED_ID, Names, is_portable
from ontocarve.formats.obo.syntax import ClauseError
from ontocarve.formats.obo.tags import CHARACTERISTICS, tag_iri
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import language_rank
from ontocarve.owl.vocabulary import OBO

_TAG_ORDER = (
    *("name", "namespace", "alt_id", "def", "comment", "subset", "synonym", "xref", "property_value"),
    *("domain", "range", "holds_over_chain", *CHARACTERISTICS, "is_a", "intersection_of", "union_of"),
    *("equivalent_to", "disjoint_from", "inverse_of", "transitive_over", "relationship", "is_obsolete"),
    *("replaced_by", "consider", "created_by", "creation_date", "is_metadata_tag"),
)
_ONCE_A_STANZA = frozenset(
    (
        *("name", "namespace", "def", "comment", "created_by", "creation_date", "is_obsolete", "domain"),
        *("range", "inverse_of", "intersection_of", "union_of", "is_metadata_tag", *CHARACTERISTICS),
    )
)
_TAGS_WITH_A_TARGET = frozenset(_TAG_ORDER[_TAG_ORDER.index("is_a") : _TAG_ORDER.index("is_obsolete")])
_SHORTHAND = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_Stanza = defaultdict[str, set[str]]


def assertion(tag: str, subject: str, value: ax.AnnotationValue) -> ax.AnnotationAssertion:
    return ax.AnnotationAssertion(ex.AnnotationProperty(tag_iri(tag)), subject, value)


class Draft:
    """The Term and Typedef stanzas of an ontology."""

    def __init__(self, axioms: set[ax.Axiom], names: Names) -> None:
        self._axioms, self._names = axioms, names
        self._about: defaultdict[str, list[ax.AnnotationAssertion]] = defaultdict(list)
        for axiom in axioms:
            if isinstance(axiom, ax.AnnotationAssertion) and isinstance(axiom.subject, str):
                self._about[axiom.subject].append(axiom)
        logic = sorted((axiom for axiom in axioms if isinstance(axiom, ax.LogicalAxiom)), key=repr)
        declared = {axiom.entity for axiom in axioms if isinstance(axiom, ax.Declaration)}
        self._entities = declared | signature(map(ax.bare, logic))
        # In what was read from OBO, an undeclared name had no stanza, and gets none.
        came_from_obo = any(self._values(entity.iri, "id") for entity in declared)
        self._stanzas: dict[ex.Entity, _Stanza] = {
            entity: defaultdict(set)
            for entity in (declared if came_from_obo else self._entities)
            if self._has_stanza(entity)
        }
        self.phrasing = Phrasing(names)
        self._choose_ids()
        self._reader = Mapping(names, Context())
        self._reader.metadata_relations.update(
            entity.iri for entity in self._stanzas if isinstance(entity, ex.AnnotationProperty)
        )
        for axiom in logic:
            self._add_logical(axiom)
        self._add_annotations()

    def lines(self) -> Iterator[str]:
        names = {
            self.phrasing.id(entity.iri): " ".join(name.split())
            for entity, stanza in sorted(self._stanzas.items(), key=lambda item: repr(item[0]))
            for name in stanza.get("name", ())
        }
        for entity in sorted(self._stanzas, key=lambda e: (type(e) is not ex.Class, e.iri)):
            yield f"\n[{'Term' if type(entity) is ex.Class else 'Typedef'}]"
            yield f"id: {self.phrasing.id(entity.iri)}"
            for tag in sorted(self._stanzas[entity], key=_TAG_ORDER.index):
                for value in sorted(self._stanzas[entity][tag]):
                    name = tag in _TAGS_WITH_A_TARGET and names.get(value.partition(" {")[0].split()[-1])
                    yield f"{tag}: {value} ! {name}" if name else f"{tag}: {value}"

    def _has_stanza(self, entity: ex.Entity) -> bool:
        # An id has one stanza, so of a punned IRI's kinds only the first does.
        if type(entity) is not ex.Class and ex.Class(entity.iri) in self._entities:
            return False
        if isinstance(entity, ex.AnnotationProperty):
            is_metadata = assertion("is_metadata_tag", entity.iri, TRUE) in self._axioms
            punned = ex.ObjectProperty(entity.iri) in self._entities
            return is_metadata and not punned and is_portable(entity.iri)
        is_own = isinstance(entity, ex.Class | ex.ObjectProperty) and not entity.built_in
        return is_own and is_portable(entity.iri)

    def _values(self, iri: str, tag: str) -> list[str]:
        """The texts that are stated under a tag with no language and no annotations."""
        property = tag_iri(tag)
        return sorted(
            found.value.text
            for found in self._about.get(iri, ())
            if found.property.iri == property
            and isinstance(found.value, ex.Literal)
            and found == assertion(tag, iri, ex.Literal(found.value.text))
        )

    def _choose_ids(self) -> None:
        """An entity keeps the id it was read with. One such as part_of needs the xref that gives its IRI."""
        chosen, shorthands = self.phrasing.chosen_ids, self._names.shorthands
        for entity in sorted(self._stanzas, key=repr):
            iri = entity.iri
            for id in filter(PREFIXED_ID.fullmatch, self._values(iri, "id")):
                if iri.startswith(OBO) and self._names.iri(id) == iri:
                    chosen.setdefault(iri, id)
            if type(entity) is not ex.Class and (id := self._names.id(iri)) in self._values(iri, "xref"):
                for short in filter(_SHORTHAND.fullmatch, self._values(iri, "shorthand")[:1]):
                    if ":" in id and short not in shorthands:
                        chosen[iri], shorthands[short] = short, id
                        self._stanzas[entity]["xref"].add(id)

    def _add_logical(self, axiom: ax.Axiom) -> None:
        # Readers look for a stanza of every id, and owl:Thing has none.
        if not all(
            entity in self._stanzas or self._has_stanza(entity) for entity in signature([ax.bare(axiom)])
        ):
            return
        for version in dict.fromkeys((axiom, ax.bare(axiom))):
            with suppress(Unwritable):
                entity, clauses = self.phrasing.logical(version)
                if entity in self._stanzas and self._accept(entity, clauses, axiom):
                    return

    def _add_annotations(self) -> None:
        implied = self._implied()
        for entity in self._stanzas:
            for axiom in sorted(set(self._about.get(entity.iri, ())) - implied, key=english_first):
                self._add_annotation(entity, axiom)
        # A file's stanzas all have ids, so an entity with neither id nor clause was only mentioned in it.
        identified = {entity for entity in self._stanzas if self._values(entity.iri, "id")}
        if not identified:
            return
        # Terms from another syntax have no id, and their parents need stanzas too.
        foreign = {entity for entity, stanza in self._stanzas.items() if stanza} - identified
        links = (a for a in self._axioms if isinstance(a, ax.SubClassOf | ax.SubObjectPropertyOf))
        kept = {*identified, *(link.sup for link in links if link.sub in foreign)}
        self._stanzas = {e: stanza for e, stanza in self._stanzas.items() if stanza or e in kept}

    def _implied(self) -> set[ax.Axiom]:
        """What a reader will add by itself, and therefore needs no clause."""
        merged: set[ax.Axiom] = set()
        names: set[ax.Axiom] = set()
        for entity in self._stanzas:
            id = self.phrasing.id(entity.iri)
            names.add(assertion("id", entity.iri, ex.Literal(id)))
            if id in self._names.shorthands:
                names.add(assertion("shorthand", entity.iri, ex.Literal(id)))
            for former in self._values(entity.iri, "alt_id"):
                merged.update(merged_into(entity, self._names.iri(former)))
        return names | merged if merged <= self._axioms else names

    def _add_annotation(self, entity: ex.Entity, axiom: ax.AnnotationAssertion) -> None:
        with suppress(Unwritable):
            for tag, value in chain(
                self.phrasing.annotation(axiom), self.phrasing.annotation(ax.bare(axiom))
            ):
                if not self._redefines(entity, tag, value) and self._accept(entity, [(tag, value)], axiom):
                    return

    def _redefines(self, entity: ex.Entity, tag: str, value: str) -> bool:
        """Whether a clause would change a relation's kind or IRI. OWL API moves it to any RO: xref."""
        if tag == "is_metadata_tag":
            return type(entity) is not ex.AnnotationProperty
        if tag != "xref" or type(entity) is ex.Class:
            return False
        id = self.phrasing.id(entity.iri)
        return value != self._names.shorthands.get(id) and (":" not in id or value.startswith("RO:"))

    def _accept(self, entity: ex.Entity, clauses: Clauses, axiom: ax.Axiom) -> bool:
        stanza, tag = self._stanzas[entity], clauses[0][0]
        if tag in _ONCE_A_STANZA and tag in stanza:
            return False
        if [plain(found) for found in self._read(entity, clauses)] != [plain(axiom)]:
            return False
        stanza[tag].update(value for _, value in clauses)
        return True

    def _read(self, entity: ex.Entity, clauses: Clauses) -> Iterable[ax.Axiom]:
        try:
            stated = [self._reader.axiom(entity, tag, value) for tag, value in clauses]
        except ClauseError:
            stated = []
        definitions = list(self._reader.definitions())
        return [*filter(None, stated), *definitions] if stated else []


def english_first(axiom: ax.AnnotationAssertion | ax.Annotation) -> tuple[int, str]:
    """The order in which texts get the places that an entity has only once, such as its name."""
    return language_rank(axiom.value.language if isinstance(axiom.value, ex.Literal) else ""), repr(axiom)
