"""The clauses that state each pattern of an ontology's axioms, exactly or as plain copies."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ontocarve.formats.context import Context
from ontocarve.formats.obo.annotations import TRUE
from ontocarve.formats.obo.clauses import TEXT_TESTS, Clauses, ClauseWriter, Unwritable
from ontocarve.formats.obo.inventory import Inventory
from ontocarve.formats.obo.mapping import Mapping, plain
from ontocarve.formats.obo.names import Names, is_portable
from ontocarve.formats.obo.syntax import ClauseError, in_quotes
from ontocarve.formats.obo.tags import CHARACTERISTICS, TAG_IRIS, tag_iri
from ontocarve.formats.outline import Entry
from ontocarve.formats.patterns import Pattern, Patterns
from ontocarve.formats.slot_values import Values
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import distinct
from ontocarve.owl.coded import CodedAxioms
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import KIND_CODES, language_rank

TAG_ORDER = (
    *("id", "name", "namespace", "alt_id", "def", "comment", "subset", "synonym", "xref", "property_value"),
    *("domain", "range", "holds_over_chain", *CHARACTERISTICS, "is_a", "intersection_of", "union_of"),
    *("equivalent_to", "disjoint_from", "inverse_of", "transitive_over", "relationship", "is_obsolete"),
    *("replaced_by", "consider", "created_by", "creation_date", "is_metadata_tag"),
)
_SIMPLE_AXIOM_TOKENS = 4
_ONCE_A_STANZA = frozenset(
    (
        *("name", "namespace", "def", "comment", "created_by", "creation_date", "is_obsolete", "domain"),
        *("range", "inverse_of", "intersection_of", "union_of", "is_metadata_tag", *CHARACTERISTICS),
    )
)


class Clause(NamedTuple):
    tag: str
    value: str
    is_exact: bool
    """Whether it reads back as its axiom, and not as a plain copy."""
    example: str
    """A stanza with the clause as the first axiom of its pattern has it."""


def patterns_of(axioms: CodedAxioms) -> Patterns:
    """Groups the axioms so that all values of a slot are written, and read back, in the same way."""
    values, strings = Values(axioms), axioms.strings
    fixed = {*strings[values.assertions([tag_iri("is_metadata_tag")])[1]].tolist(), *TAG_IRIS.values()}
    values.require(lambda iri: iri not in fixed and is_portable(iri), values.is_iri)
    texts = np.flatnonzero(values.is_text)
    stripped = np.fromiter(map(str.strip, strings[texts]), object, len(texts))
    values.variants[texts] = stripped != strings[texts]
    values.is_fixed[texts[(stripped == "") | (stripped == TRUE.text)]] = True
    # An xref may give a relation its IRI.
    relations = set(strings[axioms.kinds == KIND_CODES[ex.ObjectProperty]].tolist()) | fixed
    rows, subjects, _ = values.assertions([tag_iri("xref")])
    values.is_alone[rows] = np.fromiter(map(relations.__contains__, strings[subjects]), np.bool_, len(rows))
    # A chain has a tag of its own if it starts with the relation that it implies.
    rows = axioms.of_type(ax.SubObjectPropertyOf)
    values.is_alone[rows] = np.diff(axioms.code.offsets)[rows] > _SIMPLE_AXIOM_TOKENS
    for bit, (test, tags) in enumerate(TEXT_TESTS.items(), 1):
        tagged = distinct(values.assertions(map(tag_iri, tags))[2])
        values.variants[values.failing(test, tagged)] |= 1 << bit
    return Patterns(values)


class ClauseSelector:
    """Chooses the clauses for each pattern, and checks each by reading it back."""

    def __init__(self, patterns: Patterns, inventory: Inventory, names: Names) -> None:
        self._patterns, self._inventory, self._names = patterns, inventory, names
        self.clause_writer = ClauseWriter(names, inventory.ids)
        self._reader = Mapping(names, Context())
        self._reader.metadata_relations.update(
            iri for iri, kind in inventory.stanzas.items() if kind is ex.AnnotationProperty
        )

    def entries(self, pattern: Pattern, example: Pattern) -> Iterator[Entry[Clause]]:
        """The pattern's clauses. Their subject may later turn out to get no stanza."""
        if isinstance(pattern.axiom, ax.Declaration) and isinstance(example.axiom, ax.Declaration):
            if self._inventory.can_have_stanza(entity := pattern.axiom.entity):
                clause = Clause(
                    "id", self.clause_writer.id(entity.iri), False, self._start(example.axiom.entity)
                )
                yield _entry(entity, clause)
            return
        for version, (axiom, real) in enumerate(zip(pattern.stated, example.stated, strict=True)):
            is_spare = False
            for entity, clauses in self._choices(axiom, real):
                single = clauses[0].tag in _ONCE_A_STANZA
                if not (single and is_spare):
                    for clause in clauses:
                        yield _entry(entity, clause, axiom)._replace(
                            version=version, single=single, spare=is_spare
                        )
                if not single:
                    break
                is_spare = True

    def _choices(self, axiom: ax.Axiom, real: ax.Axiom) -> Iterator[tuple[ex.Entity, list[Clause]]]:
        """The ways to write the axiom, best first."""
        for (entity, clauses), (subject, stated) in zip(
            self._candidates(axiom), self._candidates(real), strict=True
        ):
            read = self._read(subject, stated)
            if list(map(plain, read)) == [plain(real)] and not self._redefines(subject, *stated[0]):
                stanza = "\n".join([self._start(subject), *map(": ".join, stated)])
                yield entity, [Clause(tag, value, read == [real], stanza) for tag, value in clauses]

    def _candidates(self, axiom: ax.Axiom) -> Iterator[tuple[ex.Entity, Clauses]]:
        can_have_stanza = self._inventory.can_have_stanza
        if isinstance(axiom, ax.AnnotationAssertion) and isinstance(axiom.subject, str):
            entities = (kind(axiom.subject) for kind in self._patterns.kinds(axiom.subject))
            for entity in filter(can_have_stanza, entities):
                with suppress(Unwritable):
                    for version in dict.fromkeys((axiom, ax.bare(axiom))):
                        yield from ((entity, [clause]) for clause in self.clause_writer.annotation(version))
        # Readers look for a stanza of every id, and owl:Thing has none.
        elif isinstance(axiom, ax.LogicalAxiom) and all(map(can_have_stanza, signature([ax.bare(axiom)]))):
            for logical in dict.fromkeys((axiom, ax.bare(axiom))):
                with suppress(Unwritable):
                    yield self.clause_writer.logical(logical)

    def _start(self, entity: ex.Entity) -> str:
        return f"{heading(type(entity) is ex.Class)}id: {self.clause_writer.id(entity.iri)}"

    def _redefines(self, entity: ex.Entity, tag: str, value: str) -> bool:
        """Whether a clause would change a relation's kind or IRI. OWL API moves it to any RO: xref."""
        if tag == "is_metadata_tag":
            return type(entity) is not ex.AnnotationProperty
        if tag != "xref" or type(entity) is ex.Class:
            return False
        id = self.clause_writer.id(entity.iri)
        return value != self._names.shorthands.get(id) and (":" not in id or value.startswith("RO:"))

    def _read(self, entity: ex.Entity, clauses: Clauses) -> list[ax.Axiom]:
        try:
            stated = [self._reader.axiom(entity, tag, value) for tag, value in clauses]
        except ClauseError:
            stated = []
        definitions = list(self._reader.definitions())
        return [*filter(None, stated), *definitions] if stated else []


def heading(is_term: bool) -> str:
    return "\n[Term]\n" if is_term else "\n[Typedef]\n"


def _entry(entity: ex.Entity, clause: Clause, axiom: ax.Axiom | None = None) -> Entry[Clause]:
    entry = Entry(clause, type(entity) is not ex.Class, entity.iri, group=TAG_ORDER.index(clause.tag))
    value = axiom.value if isinstance(axiom, ax.AnnotationAssertion) else None
    if clause.tag in _ONCE_A_STANZA:
        return entry._replace(order=language_rank(value.language if isinstance(value, ex.Literal) else ""))
    # The other tags' clauses are in order already, as their axioms are sorted by property and value.
    if clause.tag == "synonym" and isinstance(value, ex.Literal):
        return entry._replace(key=in_quotes(value.text))
    return entry._replace(
        key=clause.value.partition(" ")[0] * (clause.tag in ("relationship", "property_value"))
    )
