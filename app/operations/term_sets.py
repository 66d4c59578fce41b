"""Term sets: curated lists of terms, such as SNOMED CT's refsets and OBO's subsets."""

import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field

from ontocarve.operations.errors import LINE_PATTERN, Conflict
from ontocarve.operations.ontology import OpenOntology, Part
from ontocarve.operations.operation import operation
from ontocarve.operations.parsed import TERM_SETS_FILE
from ontocarve.operations.requests import Fields, Force, Paged, TermList, examples
from ontocarve.operations.results import (
    File,
    Noted,
    OntologyRef,
    Page,
    Result,
    Row,
    Streamed,
    Term,
    Unresolved,
    lazily,
)
from ontocarve.operations.sets import Draft, Source, StoredSet
from ontocarve.owl.errors import InputError
from ontocarve.owl.terms import Description
from ontocarve.owl.vocabulary import SNOMED
from ontocarve.selection import set_files

KIND = "term-set"
_MOST_SETS_AT_ONCE = 100_000
_SCTID = r"^[0-9]{6,18}$"
MEDIA_TYPES = {"txt": "text/plain", "csv": "text/csv", "rf2": "text/tab-separated-values"}

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=LINE_PATTERN)]
Note = Annotated[str, Field(max_length=10_000, pattern=r"^[^\x00]*$")]


class NewSet(Fields):
    name: Name
    terms: TermList
    description: Note | None = None


class TermSetRequest(NewSet):
    model_config = examples({"name": "games", "terms": ["Football", "Rugby"]})

    force: Force = False


class TermSetBatch(Fields):
    model_config = examples({"sets": [{"name": "a", "terms": ["Rugby"]}]})

    sets: list[NewSet] = Field(max_length=_MOST_SETS_AT_ONCE)
    force: Force = False


class SubsetImport(Fields):
    model_config = examples({"names": ["sport_topic"]})

    names: list[str] | None = Field(default=None, description="As `/subsets` lists them. By default, all.")


class TermSetEdit(Fields):
    model_config = examples({"add": ["Tennis"], "remove": ["Rugby"]})

    name: Name | None = None
    description: Note | None = None
    terms: TermList | None = Field(
        default=None, description="Replaces the members, before `add` and `remove`."
    )
    add: TermList = Field(default=[])
    remove: TermList = Field(default=[])
    revision: int | None = Field(
        default=None, description="Refuse the edit if the set is no longer at this revision."
    )
    force: Force = False


class Subset(Row):
    name: str
    source: Source
    size: int


class RefsetImport(Fields):
    content: bytes = Field(kw_only=False, description="An RF2 simple refset file.")
    force: Force = False


class TermSetExport(Fields):
    format: Literal["txt", "csv", "rf2"] = "txt"
    refset_id: str | None = Field(
        default=None, pattern=_SCTID, description="For `rf2`. By default, the set's name if that is an id."
    )
    module_id: str = Field(default=set_files.CORE_MODULE, pattern=_SCTID, description="For `rf2`.")


class TermSetSummary(Result):
    id: str
    ontology_id: str
    name: str
    description: str | None
    source: Source
    size: int
    revision: int
    created_at: datetime
    updated_at: datetime


class TermSet(Noted, TermSetSummary):
    ontology: OntologyRef
    terms: Streamed[Term] = Field(description="By IRI.")
    unresolved: Unresolved


class CreatedSets(Noted):
    items: list[TermSetSummary]
    total: int
    unresolved: Unresolved


@operation("addition", "term-sets", TermSetRequest)
def create_term_set(ontology: OpenOntology, request: TermSetRequest) -> TermSet:
    """A named list of terms, to rank with, to evaluate on and to export.

    >>> leisure.create_term_set(name="games", terms=["football", "rugby"]).size
    2
    """
    [members], unresolved = members_of(ontology, [request.terms], request.force)
    [created] = ontology.sets.add([Draft(request.name, members, request.description)])
    return _view(ontology, created, unresolved)


@operation("addition", "term-sets/batch", TermSetBatch)
def create_term_sets(ontology: OpenOntology, request: TermSetBatch) -> CreatedSets:
    """Many sets at once: all of them or none.

    >>> leisure.create_term_sets(sets=[{"name": "a", "terms": ["rugby"]}, {"name": "b", "terms": []}]).total
    2
    """
    lists, unresolved = members_of(ontology, [each.terms for each in request.sets], request.force)
    drafts = [
        Draft(each.name, iris, each.description) for each, iris in zip(request.sets, lists, strict=True)
    ]
    return _created(ontology, drafts, unresolved)


@operation("lookup", "subsets", Paged)
def list_subsets(ontology: OpenOntology, request: Paged) -> Page[Subset]:
    """The OBO subsets and RF2 simple refsets that came with the ontology.

    >>> "sport_topic" in [subset.name for subset in leisure.subsets()]
    True
    """
    return Page[Subset].over(
        request,
        _shipped(ontology),
        lambda each: Subset(name=each.name, source=each.source, size=len(each.members)),
    )


@operation("addition", "term-sets/subsets", SubsetImport)
def import_subsets(ontology: OpenOntology, request: SubsetImport) -> CreatedSets:
    """Makes term sets of the ontology's own subsets and refsets. Doing so twice adds nothing.

    >>> leisure.import_subsets(names=["sport_topic"]).items[0].source
    'subset'
    """
    shipped = _shipped(ontology)
    names = {each.name for each in shipped}
    wanted = names if request.names is None else set(request.names)
    if missing := sorted(wanted - names):
        detail = f'The ontology has no subset "{missing[0]}". Its `subsets` lists them.'
        raise InputError("unknown_subset", detail, names=missing)
    return _created(ontology, [each for each in shipped if each.name in wanted], [])


@operation("addition", "term-sets/refsets", RefsetImport)
def import_refsets(ontology: OpenOntology, request: RefsetImport) -> CreatedSets:
    r"""One term set for each refset of an RF2 simple refset file: its active members.

    >>> rows = "id effectiveTime active moduleId refsetId referencedComponentId\n"
    >>> rows += "1 20260101 1 2 900009 100001\n"
    >>> leisure.import_refsets(rows.replace(" ", "\t").encode(), force=True).unresolved
    ['http://snomed.info/id/100001']
    """
    refsets = set_files.read_refsets(request.content)
    lists, unresolved = members_of(ontology, refsets.values(), request.force)
    drafts = [_refset(ontology, *each) for each in zip(refsets, lists, strict=True)]
    return _created(ontology, drafts, unresolved)


@operation("lookup", "term-sets", Paged)
def list_ontology_term_sets(ontology: OpenOntology, request: Paged) -> Page[TermSetSummary]:
    """The term sets of one ontology, by name, without their members.

    >>> games = leisure.create_term_set(name="games", terms=["football"])
    >>> games.id in [each.id for each in leisure.term_sets()]
    True
    """
    return page_of_sets(request, *ontology.sets.listed(request.limit, request.offset))


def page_of_sets(window: Paged, found: list[StoredSet], total: int) -> Page[TermSetSummary]:
    return Page[TermSetSummary].of(window, (TermSetSummary(**vars(each)) for each in found), total)


@operation("lookup", "", Fields, on=KIND)
def get_term_set(part: Part, request: Fields) -> TermSet:
    """A term set with its members.

    >>> games = leisure.create_term_set(name="games", terms=["soccer"])
    >>> leisure.term_set(games.id).terms[0].label
    'football'
    """
    return _view(part.ontology, part.ontology.sets.get(part.id), [])


@operation("edit", "", TermSetEdit, on=KIND)
def edit_term_set(part: Part, request: TermSetEdit) -> TermSet:
    """Changes only what is given.

    >>> games = leisure.create_term_set(name="games", terms=["football", "rugby"])
    >>> [term.label for term in leisure.edit_term_set(games, add=["tennis"], remove=["rugby"]).terms]
    ['football', 'tennis']
    """
    lists = [request.terms or [], request.add, request.remove]
    (terms, added, removed), unresolved = members_of(part.ontology, lists, request.force)

    def edit(current: StoredSet) -> StoredSet:
        if request.revision not in (None, current.revision):
            detail = f"The term set is at revision {current.revision}, not {request.revision}."
            raise Conflict("stale_revision", f"{detail} Get it, and edit again.")
        members = sorted({*(current.members if request.terms is None else terms), *added}.difference(removed))
        return replace(
            current,
            name=request.name or current.name,
            description=request.description
            if "description" in request.model_fields_set
            else current.description,
            members=members,
            size=len(members),
            revision=current.revision + 1,
            updated_at=time.time(),
        )

    return _view(part.ontology, part.ontology.sets.edit(part.id, edit), unresolved)


@operation("removal", "", Fields, on=KIND)
def delete_term_set(part: Part, request: Fields) -> None:
    """Embeddings and evaluations that were made with it stay.

    >>> leisure.delete_term_set(leisure.create_term_set(name="games", terms=["football"]))
    """
    part.ontology.sets.delete(part.id)


@operation("lookup", "content", TermSetExport, on=KIND)
def download_term_set(part: Part, request: TermSetExport) -> File:
    r"""A term set as a ROBOT term file, as CSV, or as an RF2 simple refset.

    >>> leisure.export_term_set(leisure.create_term_set(name="games", terms=["football"])).content
    b'https://example.org/leisure#Football # football\n'
    """
    found = part.ontology.sets.get(part.id)
    if request.format == "rf2":
        day = datetime.fromtimestamp(found.updated_at, UTC).date()
        text = set_files.write_refset(found.members, request.refset_id or found.name, request.module_id, day)
        name = f"der2_Refset_SimpleSnapshot_INT_{day:%Y%m%d}.txt"
    else:
        write = set_files.write_csv if request.format == "csv" else set_files.write_term_file
        text, name = write(_terms(part.ontology, found)), f"{found.name}.{request.format}"
    return File(name=name, media_type=MEDIA_TYPES[request.format], chunks=[text.encode()])


def members_of(
    ontology: OpenOntology, lists: Iterable[list[str]], force: bool
) -> tuple[list[list[str]], list[str]]:
    """The IRIs of each list, and what `force` left out. One refusal names the faults of every list."""
    lists = list(lists)
    terms = dict.fromkeys(term for each in lists for term in each if term.strip())
    unresolved = ontology.terms.resolve(terms, force=force).unresolved
    iris = {
        term: ontology.stored.iris[ontology.terms.meanings(term)[0]] for term in terms.keys() - unresolved
    }
    return [[iris[term] for term in each if term in iris] for each in lists], unresolved


def _shipped(ontology: OpenOntology) -> list[Draft]:
    subsets = set_files.subsets(ontology.stored)
    refsets = json.loads(ontology.read(lambda folder: (folder / TERM_SETS_FILE).read_bytes()))
    return [
        *(Draft(name, iris, source="subset") for name, iris in subsets.items()),
        *(_refset(ontology, *each) for each in refsets.items()),
    ]


def _refset(ontology: OpenOntology, refset_id: str, iris: list[str]) -> Draft:
    """A refset is a concept too, and that concept's label says what it is."""
    concepts = ontology.stored.iris.equal_to(SNOMED + refset_id)
    return Draft(refset_id, iris, ontology.stored.label(concepts[0]) if concepts else None, "refset")


def _created(ontology: OpenOntology, drafts: list[Draft], unresolved: list[str]) -> CreatedSets:
    items = [TermSetSummary(**vars(each)) for each in ontology.sets.add(drafts)]
    return CreatedSets(items=items, total=len(items), unresolved=unresolved)


def _view(ontology: OpenOntology, found: StoredSet, unresolved: list[str]) -> TermSet:
    terms = lazily(Term(**term) for term in _terms(ontology, found))
    return TermSet(**vars(found), ontology=ontology.ref, terms=terms, unresolved=unresolved)


def _terms(ontology: OpenOntology, found: StoredSet) -> Iterator[Description]:
    iris = ontology.stored.iris
    return (ontology.terms.describe(term) for iri in found.members for term in iris.equal_to(iri)[:1])
