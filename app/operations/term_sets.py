"""Term sets: curated lists of terms, such as SNOMED CT's refsets and OBO's subsets."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ontocarve.formats import fhir
from ontocarve.operations.errors import LINE_PATTERN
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
from ontocarve.operations.seeds import Seeds, SignatureFields
from ontocarve.operations.sets import Curation, Draft, Source, StoredSet
from ontocarve.owl.errors import InputError
from ontocarve.owl.terms import Description
from ontocarve.owl.vocabulary import SNOMED
from ontocarve.selection import set_files

KIND = "term-set"
_MOST_SETS_AT_ONCE = 100_000
_SCTID = r"^[0-9]{6,18}$"
MEDIA_TYPES = {
    "txt": "text/plain",
    "csv": "text/csv",
    "json": "application/json",
    "fhir": "application/fhir+json",
    "rf2": "text/tab-separated-values",
}

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=LINE_PATTERN)]
Note = Annotated[str, Field(max_length=10_000, pattern=r"^[^\x00]*$")]
Rule = Annotated[
    str,
    Field(
        max_length=100_000,
        pattern=r"^[^\x00]*$",
        description="Branches (`<< A`, `< A`), terms and class expressions, joined by OR, AND or MINUS.",
    ),
]
Revision = Annotated[int | None, Field(description="Refuse this if the set is no longer at that revision.")]


class NewSet(Fields):
    name: Name
    terms: TermList
    description: Note | None = None


class TermSetRequest(NewSet):
    """Its members are the `terms`, the `seeds` and what the `rule` matches, but for the `rejected`."""

    model_config = examples(
        {"name": "games", "terms": ["Football", "Rugby"]},
        {"name": "ball games", "rule": "<< BallGame MINUS << Football"},
    )

    terms: TermList = Field(default=[])
    seeds: Seeds = Field(default=[], description="The members that stand for its topic in a ranking.")
    size: Annotated[int, Field(ge=0)] | Literal["auto"] | None = Field(
        default=None, description="Extend the seeds to a signature of this size. By default they are not."
    )
    rule: Rule | None = None
    rejected: TermList = Field(default=[], description="They stay out, and steer its rankings.")
    force: Force = False

    @model_validator(mode="after")
    def _has_members(self) -> Self:
        if self.model_fields_set.isdisjoint(("terms", "seeds", "rule", "term_files", "term_set")):
            raise ValueError("give `terms`, `seeds` or a `rule`")
        return self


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
    rule: Rule | None = Field(
        default=None, description="Its matches replace the old rule's. Null keeps them."
    )
    terms: TermList | None = Field(
        default=None,
        description="Replaces the members. Give `revision` too, so as not to undo an unseen edit.",
    )
    add: TermList = Field(default=[])
    remove: TermList = Field(default=[], description="Also forgets a rejection.")
    reject: TermList = Field(default=[], description="Removes them, and remembers it.")
    seeds: Seeds | None = Field(default=None, description="Replaces the seeds, and adds them.")
    revision: Revision = None
    force: Force = False


class Removal(Fields):
    revision: Revision = None


class Subset(Row):
    name: str
    source: Source
    size: int


class RefsetImport(Fields):
    content: bytes = Field(kw_only=False, description="An RF2 simple refset file.")
    force: Force = False


class TermSetExport(Fields):
    format: Literal["txt", "csv", "json", "fhir", "rf2"] = "txt"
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
    rule: str | None
    previous: str | None = Field(description="The id of the set that it was carried from.")
    revision: int
    created_at: datetime
    updated_at: datetime


class TermSet(Noted, TermSetSummary):
    ontology: OntologyRef
    terms: Streamed[Term] = Field(description="By IRI.")
    seeds: Streamed[Term]
    rejected: Streamed[Term]
    unresolved: Unresolved


class CreatedSets(Noted):
    items: list[TermSetSummary]
    total: int
    unresolved: Unresolved


@operation("addition", "term-sets", TermSetRequest, derives=True)
def create_term_set(ontology: OpenOntology, request: TermSetRequest) -> TermSet:
    """A named list of terms, to rank with, to evaluate on and to export.

    >>> leisure.create_term_set(name="games", terms=["football", "rugby"]).size
    2
    >>> [term.label for term in leisure.create_term_set(name="indoors", rule="< football").terms]
    ['futsal']
    """
    (terms, seeds, rejected), unresolved = members_of(
        ontology, [request.terms, request.seeds, request.rejected], request.force
    )
    _refuse_overlap([*terms, *seeds], rejected)
    matches, resolved = _matches(ontology, request.rule)
    if request.size is not None:
        from ontocarve.operations.selection import select_signature

        cut = SignatureFields(seeds=seeds, rejected=rejected, size=request.size)
        terms += map(ontology.stored.iris.__getitem__, select_signature(ontology, cut, False).ids.tolist())
    curation = Curation([], seeds, [], resolved and request.rule, resolved).judged(
        [*terms, *seeds, *matches], rejected
    )
    draft = Draft(request.name, curation.members, request.description, curation=curation)
    return view(ontology, *ontology.sets.add([draft]), unresolved=unresolved)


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
    return view(part.ontology, part.ontology.sets.get(part.id))


@operation("edit", "", TermSetEdit, on=KIND, derives=True)
def edit_term_set(part: Part, request: TermSetEdit) -> TermSet:
    """Changes only what is given. Additions and removals by several editors all count.

    >>> games = leisure.create_term_set(name="games", terms=["football", "rugby"])
    >>> [term.label for term in leisure.edit_term_set(games, add=["tennis"], remove=["rugby"]).terms]
    ['football', 'tennis']
    """
    ontology, given = part.ontology, request.model_fields_set
    lists = [request.terms or [], request.add, request.seeds or [], request.remove, request.reject]
    (terms, added, seeds, removed, rejected), unresolved = members_of(ontology, lists, request.force)
    _refuse_overlap([*added, *seeds], rejected)
    # An older set may hold a merged id itself.
    taken = ontology.terms.resolve([*request.remove, *request.reject], force=True, follow_merges=False)
    removed += {ontology.stored.iris[each] for each in taken.ids}.difference(rejected)
    seen = ontology.sets.get(part.id)
    matches, resolved = _matches(ontology, request.rule)
    earlier, _ = _matches(ontology, seen.resolved_rule if resolved else None)

    def edit(current: StoredSet) -> StoredSet:
        current.require_revision(seen.revision if resolved and request.revision is None else request.revision)
        curation = current.curation
        if request.terms is not None:
            curation = curation.judged(terms, (), set(curation.members).difference(terms))
        if "rule" in given:
            kept = set(curation.members) - (earlier - matches).difference(curation.seeds, terms)
            members = sorted(kept | matches.difference(curation.rejected))
            curation = replace(
                curation, members=members, rule=resolved and request.rule, resolved_rule=resolved
            )
        curation = curation if request.seeds is None else replace(curation, seeds=seeds)
        description = request.description if "description" in given else current.description
        named = replace(current, name=request.name or current.name, description=description)
        return named.revised(curation.judged([*added, *seeds], rejected, removed))

    return view(ontology, ontology.sets.edit(part.id, edit), unresolved=unresolved)


@operation("removal", "", Removal, on=KIND)
def delete_term_set(part: Part, request: Removal) -> None:
    """Embeddings and evaluations that were made with it stay.

    >>> leisure.delete_term_set(leisure.create_term_set(name="games", terms=["football"]))
    """
    part.ontology.sets.get(part.id).require_revision(request.revision)
    part.ontology.sets.delete(part.id)


@operation("lookup", "content", TermSetExport, on=KIND)
def download_term_set(part: Part, request: TermSetExport) -> File:
    r"""A term set as a ROBOT term file, CSV, the JSON that makes it again, a FHIR ValueSet or an RF2 refset.

    >>> leisure.export_term_set(leisure.create_term_set(name="games", terms=["football"])).content
    b'https://example.org/leisure#Football # football\n'
    """
    found = part.ontology.sets.get(part.id)
    terms, updated = _terms(part.ontology, found.members), datetime.fromtimestamp(found.updated_at, UTC)
    name = f"{found.name}.{request.format}"
    match request.format:
        case "rf2":
            text = set_files.write_refset(
                found.members, request.refset_id or found.name, request.module_id, updated
            )
            name = f"der2_Refset_SimpleSnapshot_INT_{updated:%Y%m%d}.txt"
        case "fhir":
            name += ".json"
            text = fhir.write_value_set(
                terms,
                id=found.id,
                title=found.name,
                description=found.description,
                revision=found.revision,
                updated=updated,
                release=part.ontology.stored.documents[0].version_iri,
            )
        case "json":
            about = {"name": found.name, "description": found.description, "rule": found.resolved_rule}
            lists = {"seeds": found.seeds, "terms": found.members, "rejected": found.rejected}
            text = json.dumps(about | lists, indent=2, ensure_ascii=False) + "\n"
        case plain:
            text = (set_files.write_csv if plain == "csv" else set_files.write_term_file)(terms)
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


def view(ontology: OpenOntology, found: StoredSet, *, unresolved: Iterable[str] = ()) -> TermSet:
    lists = {"terms": found.members, "seeds": found.seeds, "rejected": found.rejected}
    shown = {name: lazily(Term(**term) for term in _terms(ontology, iris)) for name, iris in lists.items()}
    return TermSet.model_validate(
        vars(found) | shown | {"ontology": ontology.ref, "unresolved": [*unresolved]}
    )


def _terms(ontology: OpenOntology, iris: list[str]) -> Iterator[Description]:
    known = ontology.stored.iris
    return (ontology.terms.describe(term) for iri in iris for term in known.equal_to(iri)[:1])


def _matches(ontology: OpenOntology, rule: str | None) -> tuple[set[str], str | None]:
    """The IRIs under a rule, and the rule with IRIs for its names."""
    if not rule:
        return set(), None
    from ontocarve.operations.set_rules import apply_rule

    return apply_rule(ontology, rule)[:2]


def _refuse_overlap(wanted: list[str], rejected: list[str]) -> None:
    if both := sorted(set(wanted).intersection(rejected)):
        detail = f"{both[0]} is both wanted and rejected. Keep it in one list."
        raise InputError("conflicting_terms", detail, terms=both)
