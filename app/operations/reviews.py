"""Reviewing a term set in a spreadsheet, and the ranking that suggests further members."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from ontocarve.formats import review_sheet
from ontocarve.formats.review_sheet import Entry
from ontocarve.formats.tables import Skipped, refuse_rows
from ontocarve.formats.term_cells import TermCells
from ontocarve.operations.errors import Conflict
from ontocarve.operations.ontology import OpenOntology, Subresource
from ontocarve.operations.operation import operation
from ontocarve.operations.ranking import RankedTerm, ranked_terms
from ontocarve.operations.requests import Fields
from ontocarve.operations.results import File
from ontocarve.operations.seeds import RankingFields
from ontocarve.operations.selection import Selection
from ontocarve.operations.set_rules import apply_rule
from ontocarve.operations.set_storage import Curation, StoredSet
from ontocarve.operations.term_sets import KIND, TermSet, view
from ontocarve.owl.arrays import Array
from ontocarve.owl.errors import InputError
from ontocarve.owl.terms import collected_warnings, warn

MEDIA_TYPES = {"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "csv": "text/csv"}
_MOST_EXPLAINED = 5000


class SheetRequest(Fields):
    format: Literal["xlsx", "csv"] = "xlsx"
    suggestions: int = Field(
        default=50, ge=0, le=_MOST_EXPLAINED, description="How many of the best terms outside the set to add."
    )


class Review(Fields):
    content: bytes = Field(
        kw_only=False, description="A review sheet with verdicts.", examples=["id,verdict\nTennis,accept\n"]
    )
    force: bool = Field(default=False, description="Overrule any edits made after the sheet was written.")


@operation("lookup", "review", SheetRequest, on=KIND, derives=True)
def download_review_sheet(part: Subresource, request: SheetRequest) -> File:
    """A term set's members, some suggestions and its rejections, with an empty column for verdicts.

    >>> games = leisure.create_term_set(name="games", seeds=["football"])
    >>> print(leisure.review_sheet(games, format="csv").content.decode("utf-8-sig").split()[0])
    id,label,verdict,status,reason,definition
    """
    found = part.ontology.sets.get(part.id)
    entries = list(_entries(part.ontology, found.curation, request.suggestions))
    write = review_sheet.write_csv if request.format == "csv" else review_sheet.write_workbook
    name = f"{found.name} review.{request.format}"
    return File(name=name, media_type=MEDIA_TYPES[request.format], chunks=[write(entries)])


@operation("edit", "review", Review, on=KIND)
def apply_review(part: Subresource, request: Review) -> TermSet:
    r"""Applies a review sheet's verdicts: all of them, or none. A row with no verdict changes nothing.

    >>> games = leisure.create_term_set(name="games", terms=["football", "rugby"])
    >>> reviewed = leisure.apply_review(games, b"id,verdict\n:Rugby,reject\n:Tennis,accept\n")
    >>> [term.label for term in reviewed.terms], [term.label for term in reviewed.rejected]
    (['football', 'tennis'], ['rugby'])
    """
    verdicts = _verdicts(part.ontology, request.content)

    def edit(current: StoredSet) -> StoredSet:
        now = dict.fromkeys(current.members, "member") | dict.fromkeys(current.rejected, "rejected")
        clashes = [
            number
            for iri, (number, entry) in verdicts.items()
            if entry.status
            and now.get(iri, "suggested")
            not in (entry.status.casefold(), "member" if entry.accepts else "rejected")
            if entry.accepts or iri in now
        ]
        if clashes and not request.force:
            rows = ", ".join(map(str, clashes[:20]))
            detail = f"Since the sheet was made, someone decided otherwise on the terms in rows {rows}."
            raise Conflict(
                "conflicting_verdicts", f"{detail} Clear those verdicts, or set `force`.", rows=clashes
            )
        accepted = {iri for iri, (_, entry) in verdicts.items() if entry.accepts}
        return current.revised(current.curation.judged(accepted, verdicts.keys() - accepted))

    return view(part.ontology, part.ontology.sets.edit(part.id, edit))


def _entries(ontology: OpenOntology, curation: Curation, count: int) -> Iterator[Entry]:
    stored, members = ontology.stored, ontology.stored.with_iris(curation.members)
    reasons = dict.fromkeys(curation.seeds, "seed")
    suggested = []
    if curation.seeds and (seeded := selection_for(ontology, replace(curation, members=curation.seeds))):
        ranked = explained(seeded, members, _MOST_EXPLAINED)
        reasons |= {term.iri: term.reason.summary for term in ranked if term.reason}
    if count and (selection := selection_for(ontology, curation)):
        top = selection.ranking.top(len(members) + count)
        judged = {*curation.members, *curation.rejected}
        ranked = explained(selection, top[[stored.iris[each] not in judged for each in top.tolist()]], count)
        suggested = [term.iri for term in ranked]
        reasons |= {term.iri: term.reason.summary for term in ranked if term.reason}
    # The members with a reason come in the order of the ranking, so that the doubtful ones are together.
    places = {iri: place for place, iri in enumerate(reasons)}
    listed = sorted(curation.members, key=lambda iri: places.get(iri, len(places)))
    for status, iris in {"member": listed, "suggested": suggested, "rejected": curation.rejected}.items():
        for iri in iris:
            for entity_id in stored.iris.equal_to(iri)[:1]:
                term, definition = ontology.term(entity_id), stored.definition(entity_id) or ""
                reason = reasons.get(iri, "in the set" if status == "member" else "")
                yield Entry(term.curie or iri, term.label or "", "", status, reason, definition)


def _verdicts(ontology: OpenOntology, content: bytes) -> dict[str, tuple[int, Entry]]:
    """The sheet's verdicts by IRI, each with its row number."""
    terms, cells = ontology.terms, TermCells(ontology.terms)
    found: dict[str, tuple[int, Entry]] = {}
    faults = []
    for number, entry in review_sheet.read_entries(content):
        # A reviewer may add a row by its label alone.
        name = entry.id or entry.label
        iris = {
            ontology.stored.iris[each]
            for each in terms.meanings(name, follow_merges=entry.accepts is not False)
        }
        if not entry.is_readable:
            fault = "has a verdict that cannot be read. Write accept or reject, or leave it empty."
        elif entry.accepts is None:
            continue
        elif not (fault := cells.fault(name, entry.label) or "") and len(iris) != 1:
            fault = "names several terms." if iris else "names no term."
        elif (
            not fault and (other := found.setdefault(iris.pop(), (number, entry)))[1].accepts != entry.accepts
        ):
            fault = f"contradicts row {other[0]}."
        if fault:
            faults.append(Skipped(number, ", ".join(filter(None, entry[:3]))[:200], fault))
    if faults:
        raise refuse_rows(faults, "Nothing was applied.")
    return found


def selection_for(ontology: OpenOntology, curation: Curation) -> Selection | None:
    """The ranking that continues a term set, or None with a warning if nothing can be ranked."""
    try:
        # Warnings about the members were given when they were added.
        with collected_warnings():
            if curation.resolved_rule:
                excluded = apply_rule(ontology, curation.resolved_rule).excluded.difference(curation.members)
                curation = replace(curation, rejected=sorted(excluded.union(curation.rejected)))
            return Selection(
                ontology, RankingFields.model_validate(curation.as_ranking()), force=True, with_sets=True
            )
    except InputError as error:
        if error.code not in ("no_embedding", "not_ready", "no_seeds", "built_in_term"):
            raise
        warn(f"No terms were suggested. {error.detail}")
        return None


def explained(selection: Selection, terms: Array, most: int) -> list[RankedTerm]:
    """The highest-ranked of the terms, with their reasons."""
    terms = terms[selection.ranking.others[terms]]
    places = selection.ranking.places(terms)
    order = np.argsort(places)[:most]
    return list(ranked_terms(selection, terms[order], places[order], explain=True)) if len(terms) else []
