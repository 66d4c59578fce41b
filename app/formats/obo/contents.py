"""The stanzas of a written file, and which axioms a reader will not get back from them."""

from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np

from ontocarve.formats.obo.clause_selection import TAG_ORDER, Clause, ClauseSelector, heading
from ontocarve.formats.obo.inventory import Fact, Inventory, fact, text_fact
from ontocarve.formats.obo.mapping import SUCCESSOR_PROPERTIES, merged_into
from ontocarve.formats.obo.names import Names
from ontocarve.formats.obo.syntax import escaped
from ontocarve.formats.obo.tags import Implied, tag_iri
from ontocarve.formats.outline import Entry, Frame, Level, Outline
from ontocarve.formats.patterns import Patterns
from ontocarve.formats.slots import spelling
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array
from ontocarve.owl.signature import parts

_TAGS_WITH_A_TARGET = frozenset(TAG_ORDER[TAG_ORDER.index("is_a") : TAG_ORDER.index("is_obsolete")])


class Contents:
    def __init__(self, patterns: Patterns, names: Names) -> None:
        self._patterns = patterns
        self.inventory = inventory = Inventory(patterns, names)
        selector = ClauseSelector(patterns, inventory, names)
        self.clause_writer = selector.clause_writer
        self._outline = outline = Outline(patterns, map(selector.entries, patterns, patterns.examples))
        outline.keep(outline.about(inventory.stanzas))

        ids = dict(zip(inventory.stanzas, map(self.clause_writer.id_of, inventory.stanzas), strict=True))
        says_id = text_fact("id")
        identifying = inventory.statements((says_id, iri, id) for iri, id in ids.items())
        shorthands = inventory.statements(
            (text_fact("shorthand"), names.iri(short), short) for short in names.shorthands
        )
        merged = inventory.statements(
            fact(axiom)
            for iri, former in self._texts("alt_id")
            for axiom in merged_into(inventory.stanzas[iri](iri), names.iri(former))
        )
        # Axioms that every OBO reader adds by itself need no clause.
        needless = np.concatenate((identifying, shorthands, merged[: len(merged) * (merged >= 0).all()]))
        outline.keep(outline.flags(_is_id) | ~np.isin(outline.statements, needless))
        stanzas = self._without_empty_stanzas()

        self._exact = outline.held(lambda entry: entry.item.is_exact)
        self._exact[shorthands] = True
        self.has_copies = bool(outline.flags(_is_copy).any())
        statements, fillers = patterns.matches(_fillers)
        written = compress(fillers, outline.held(lambda entry: not _is_id(entry))[statements].tolist())
        declared = (*((inventory.stanzas[iri].kind, iri, "") for iri in stanzas), *set(written))
        self.implied = {
            Implied.DECLARATIONS: inventory.statements(declared),
            Implied.IDS: identifying[np.fromiter(map(stanzas.__contains__, ids), np.bool_, len(ids))],
            Implied.ALTERNATIVE_IDS: merged,
        }
        """The statements that a reader adds for the stanzas, with -1 for each that the ontology lacks."""
        self._names = {ids[iri]: text for iri, text in self._texts("name")}

    def sample(self) -> str:
        """Stanzas with one clause of each pattern, from which a reader meets every tag that the file has."""
        used = np.flatnonzero(np.bincount(self._outline.chosen)).tolist()
        return "\n".join(dict.fromkeys(self._outline.entries[entry].item.example for entry in used))

    def rest(self, given: Iterable[Array]) -> Array:
        """For each statement, whether no clause states it and it is not among the given ones."""
        is_held = self._exact.copy()
        for statements in given:
            is_held[statements[statements >= 0]] = True
        if not self.has_copies:
            return ~is_held
        # A reader then drops each clause that could be a plain copy of what `owl-axioms` has.
        axioms = self._patterns.axioms.statements[:, 0]
        is_held &= ~np.isin(axioms, axioms[~is_held])
        replaced = set(self._patterns.matches(_plain_key, ~is_held)[1])
        # Only statements about the same subjects, or with no clause, need to be checked.
        is_near = ~self._exact
        clauses = self._outline.about({key[1] for key in replaced}) & ~self._outline.flags(_is_id)
        is_near[self._outline.statements[clauses]] = True
        statements, keys = self._patterns.matches(_plain_key, is_held & is_near)
        is_held[statements] &= ~np.fromiter(map(replaced.__contains__, keys), np.bool_, len(keys))
        return ~is_held

    def chunks(self) -> Iterator[bytes]:
        if self.has_copies:
            # Two axioms may have one plain copy.
            is_suspect = self._outline.flags(lambda entry: _is_copy(entry) and not entry.single)
            self._outline.drop_repeats(is_suspect, lambda entry: entry.item.value)
        return self._outline.chunks(self._line)

    def _line(self, entry: Entry[Clause], frame: Frame[Clause]) -> str:
        tag, value = entry.item.tag, entry.item.value
        if tag in _TAGS_WITH_A_TARGET:
            target = self._patterns.slots.template(value.partition(" {")[0].split()[-1])
            value += spelling(self._comment)(target)
        return f"{heading(not entry.section) if frame.opens >= Level.SUBJECT else ''}{tag}: {value}\n"

    def _comment(self, id: str) -> str:
        return f" ! {' '.join(escaped(self._names[id], '!{').split())}" if id in self._names else ""

    def _texts(self, tag: str) -> Iterator[tuple[str, ...]]:
        """The IRI and the text of each clause with the tag."""

        def find(axiom: ax.Axiom) -> Iterator[tuple[str, str]]:
            match axiom:
                case ax.AnnotationAssertion(property, str(iri), ex.Literal(text)) if property.iri == tag_iri(
                    tag
                ):
                    yield iri, text

        statements, found = self._patterns.matches(find)
        return compress(found, self._outline.held(lambda entry: entry.item.tag == tag)[statements].tolist())

    def _without_empty_stanzas(self) -> set[str]:
        """Every stanza that was read has an id, so an entity with no id and no clause gets no stanza."""
        outline, stanzas = self._outline, set(self.inventory.stanzas)
        identified = stanzas & self.inventory.identified
        if not identified or identified == stanzas:
            return stanzas
        # Terms from another syntax have no id, and their parents need stanzas too.
        foreign = set(outline.subjects(~outline.flags(_is_id))) - identified
        parents = (sup for sub, sup in self._patterns.matches(_links)[1] if sub in foreign) if foreign else ()
        stanzas &= {*identified, *foreign, *parents}
        outline.keep(outline.about(stanzas))
        return stanzas


def _is_id(entry: Entry[Clause]) -> bool:
    return entry.item.tag == "id"


def _is_copy(entry: Entry[Clause]) -> bool:
    return not entry.item.is_exact and not _is_id(entry)


def _links(axiom: ax.Axiom) -> Iterator[tuple[str, str]]:
    match axiom:
        case ax.SubClassOf(ex.Entity(sub), ex.Entity(sup)) | ax.SubObjectPropertyOf(
            ex.Entity(sub), ex.Entity(sup)
        ):
            yield sub, sup


def _fillers(axiom: ax.Axiom) -> Iterator[Fact]:
    """The declarations of the classes in its restrictions."""
    for part in parts(ax.bare(axiom)) if isinstance(axiom, ax.LogicalAxiom) else ():
        if isinstance(filler := getattr(part, "filler", None), ex.Class):
            yield filler.kind, filler.iri, ""


def _plain_key(axiom: ax.Axiom) -> Iterator[tuple[str, str, str]]:
    """A key that two annotation assertions share if they have the same plain copy."""
    match axiom:
        case ax.AnnotationAssertion(property, str(subject), ex.Literal(value) | str(value)):
            yield property.iri, subject, "" if property.iri in SUCCESSOR_PROPERTIES else value
