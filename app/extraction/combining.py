"""Merging sources, each cut to its base IRIs and without excluded terms, as ROBOT's `remove` does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import translate
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
from msgspec.structs import astuple

from ontocarve.extraction.origins import is_named_after
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import Array, distinct
from ontocarve.owl.closure import closure
from ontocarve.owl.code import ENTITY, SORT_BITS, rows_with
from ontocarve.owl.errors import InputError
from ontocarve.owl.excerpt import iri_values_in
from ontocarve.owl.hierarchy import stated_parent, subsumption
from ontocarve.owl.merging import Share, store_merged
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.shapes import Shapes
from ontocarve.owl.signature import signature
from ontocarve.owl.stored import Column, StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.owl.terms import Terms

_Inclusion = ax.SubClassOf | ax.SubObjectPropertyOf | ax.SubDataPropertyOf


def store_combined(
    path: Path, sources: Sequence[Terms], exclude: Sequence[str] = (), base_iris: Sequence[Sequence[str]] = ()
) -> None:
    """`base_iris` are by source. A source with none is taken whole."""
    if base_iris and len(base_iris) != len(sources):
        raise InputError("bad_base_iris", "Give `base_iris` as one list, or as one list for each source.")
    owned = [
        _owned(source, bases) for source, bases in zip(sources, base_iris or [()] * len(sources), strict=True)
    ]
    excluded = _excluded_iris(sources, exclude)
    shares = [_without(share, excluded) for share in owned]
    losses = [loss for source in sources for loss in source.ontology.losses]
    if not all(share.axioms.all() for share in owned):
        losses.append("taking only each source's own axioms")
    if any((share.axioms != before.axioms).any() for share, before in zip(shares, owned, strict=True)):
        losses.append(f"excluding {len(excluded):,} {'term' if len(excluded) == 1 else 'terms'}")
    with TemporaryDirectory() as folder:
        store_ontology(Path(folder, "bridges"), [Ontology(axioms=list(_bridges(owned, excluded)))])
        bridges = StoredOntology(Path(folder, "bridges"))
        gone = excluded.union(*(source.ontology.excluded for source in sources))
        store_merged(path, shares, bridges, list(dict.fromkeys(losses)), gone)


def bases_by_source(sources: Sequence[Terms], base_iris: Sequence[str]) -> list[list[str]]:
    """The base IRIs of each source. …/obo/GO_ is named after …/obo/go.owl, so it applies only to that."""

    def is_own(base: str, source: Terms) -> bool:
        return is_named_after(_expanded(source, base), source.ontology.documents[0].iri)

    shared = [base for base in base_iris if not any(is_own(base, source) for source in sources)]
    return [[base for base in base_iris if base in shared or is_own(base, source)] for source in sources]


def _expanded(source: Terms, start: str) -> str:
    """The start of IRIs that the start of a CURIE stands for. `GO` is `GO:`."""
    curie = start if ":" in start else f"{start}:"
    candidates = (start, *source.prefixes.expansions(curie))
    return next((iri for iri in candidates if source.ontology.iris.starting_with(iri)), start)


def _owned(source: Terms, bases: Sequence[str]) -> Share:
    stored, share = source.ontology, Share.whole(source.ontology)
    if not bases:
        return share
    starts = tuple(_expanded(source, base) for base in bases)
    own = np.array(
        [stored.subject_iri(i).startswith(starts) for i in range(len(stored.assertions))], np.bool_
    )
    if not own.any():
        name = stored.documents[0].iri or "the source"
        raise InputError("unmatched_base_iri", f"No IRI in {name} starts with {' or '.join(bases)}.")
    subjects = Shapes.of(stored).matches(lambda axiom: ((entity,) for entity in _subjects(axiom)), 1)
    axioms = np.zeros(stored.axiom_count, np.bool_)
    axioms[subjects[own[subjects[:, 1]], 0]] = True
    # Annotation properties hold no logic, and among them are the subsets and synonym types.
    tags = stored.ids_of(ex.AnnotationProperty)
    own[tags] = own[stored.subjects[tags]] = True
    kept = {"", *(stored.iris[i] for i in tags.tolist())}
    owners = stored.other_owners(np.arange(len(stored.others)))
    return replace(
        share,
        declarations=own[: stored.entity_count],
        axioms=axioms,
        assertions=own[stored.assertions.values[:, Column.SUBJECT]],
        others=np.array([owner in kept or owner.startswith(starts) for owner in owners], np.bool_),
    )


def _subjects(axiom: ax.LogicalAxiom) -> set[ex.Entity]:
    """The names that an axiom is about, as ROBOT sees it. Keys, rules and a few others have none."""
    match axiom:
        case ax.EquivalentClasses(operands):
            return {operand for operand in operands if isinstance(operand, ex.Class)}
        case ax.SameIndividual() | ax.DifferentIndividuals():
            return set()
        case ax.InverseObjectProperties(operands):
            return signature(operands[:1])
        case ax.NaryAxiom(operands):
            return signature(operands)
        case (
            ax.ClassAssertion(_, subject)
            | ax.ObjectPropertyAssertion(_, subject)
            | ax.DataPropertyAssertion(_, subject)
        ):
            return signature([subject])
        case (
            ax.SubClassOf()
            | ax.SubObjectPropertyOf()
            | ax.SubDataPropertyOf()
            | ax.ObjectPropertyCharacteristic()
            | ax.ObjectPropertyDomain()
            | ax.ObjectPropertyRange()
            | ax.DataPropertyDomain()
            | ax.DataPropertyRange()
        ):
            return signature(astuple(axiom)[:1])
    return set()


def _excluded_iris(sources: Sequence[Terms], patterns: Sequence[str]) -> set[str]:
    found = {
        pattern: {iri for source in sources for iri in _matching(source, pattern)} for pattern in patterns
    }
    if unmatched := [pattern for pattern, iris in found.items() if not iris]:
        detail = f"No term of any source matches {', '.join(unmatched)}. Mend or drop that exclusion."
        raise InputError("unmatched_pattern", detail, patterns=unmatched)
    return set().union(*found.values())


def _matching(source: Terms, pattern: str) -> list[str]:
    """A pattern is a term, an IRI or CURIE with `*` and `?`, or `<~REGEX>`."""
    stored, text = source.ontology, pattern.strip().removeprefix("<").removesuffix(">")
    ids: Sequence[int]
    if text.startswith("~"):
        try:
            regex = re.compile(text[1:])
        except re.error as error:
            raise InputError("bad_pattern", f"{pattern} is not a regular expression: {error}.") from None
        ids = [i for i, iri in enumerate(stored.iris) if regex.fullmatch(iri)]
    elif (wildcard := re.search(r"[*?]", text)) and " " not in text:
        head, tail = text[: wildcard.start()], text[wildcard.start() :]
        start = _expanded(source, head) if ":" in head else head
        regex = re.compile(translate((start + tail).replace("[", "[[]")))
        ids = [i for i in stored.iris.starting_with(start) if regex.match(stored.iris[i])]
    else:
        is_known = source.meanings(text, follow_merges=False)
        ids = source.resolve([text], follow_merges=False).ids if is_known else []
    return [
        stored.iris[i]
        for i in ids
        if not stored.built_in[i] or stored.entity(i).kind == "annotation_property"
    ]


def _without(share: Share, iris: set[str]) -> Share:
    if not iris:
        return share
    stored, rows = share.stored, share.stored.assertions.values
    gone = np.array([stored.subject_iri(i) in iris for i in range(len(stored.assertions))], np.bool_)
    values = distinct(rows[rows[:, Column.FORM] == 0, Column.TEXT], iri_values_in(stored.annotation_sets))
    gone_values = [text for text in values.tolist() if stored.texts[text] in iris]
    names_gone = (rows[:, Column.FORM] == 0) & np.isin(rows[:, Column.TEXT], gone_values)
    return replace(
        share,
        declarations=share.declarations & ~gone[: stored.entity_count],
        axioms=share.axioms & ~rows_with(stored.logic, gone),
        assertions=share.assertions
        & ~(gone[rows[:, Column.SUBJECT]] | gone[rows[:, Column.PROPERTY]] | names_gone),
        others=share.others
        & ~rows_with(stored.others, gone)
        & np.array(
            [owner not in iris for owner in stored.other_owners(np.arange(len(stored.others)))], np.bool_
        ),
        annotation_sets=~rows_with(stored.annotation_sets, gone),
    )


def _bridges(shares: Sequence[Share], excluded: set[str]) -> Iterator[ax.Axiom]:
    """A ⊑ X and X ⊑ C give A ⊑ C, where X is excluded and A and C are not. So for properties."""

    @cache
    def above(entity: ex.Entity) -> list[ex.Node]:
        stated = (
            axiom
            for share in shares
            if (entity_id := share.stored.find(entity)) is not None
            for axiom in share.stored.axioms(_starting_with(share, entity_id))
        )
        return [axiom.sup for axiom in stated if isinstance(axiom, _Inclusion) and axiom.sub == entity]

    @cache
    def inherited(start: ex.Entity) -> list[ex.Node]:
        def step(level: list[ex.Node]) -> list[ex.Node]:
            gone = (node for node in level if isinstance(node, ex.Entity) and node.iri in excluded)
            return [parent for node in gone for parent in above(node)]

        reached = closure(list[ex.Node]([start]), step)
        return [node for node in reached if all(entity.iri not in excluded for entity in signature([node]))]

    for share in shares if excluded else ():
        stored = share.stored
        gone = np.array([iri in excluded for iri in stored.iris], np.bool_)
        removed = np.flatnonzero(share.axioms & rows_with(stored.logic, gone))
        _, children, parents = Shapes.of(stored, removed).matches(stated_parent).T
        for child, parent in zip(
            children[~gone[children]].tolist(), parents[~gone[children]].tolist(), strict=True
        ):
            lower, uppers = stored.entity(child), cast(list[ex.Entity], inherited(stored.entity(parent)))
            yield from (subsumption(lower, upper) for upper in uppers if upper != lower)


def _starting_with(share: Share, entity_id: int) -> Array:
    """The axioms whose first name is the entity, as a subclass's is."""
    logic, ids = share.stored.logic, share.stored.mentions[entity_id]
    return ids[share.axioms[ids] & (logic.values[logic.offsets[ids]] == entity_id << SORT_BITS | ENTITY)]
