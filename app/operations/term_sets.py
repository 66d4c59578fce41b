"""Term sets: curated lists of terms, such as SNOMED CT's refsets and OBO's subsets."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ontocarve.operations.errors import LINE_PATTERN, TEXT_PATTERN, refuse_overlap
from ontocarve.operations.ontology import OpenOntology, Subresource
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Fields, Force, Paged, TermList, examples
from ontocarve.operations.results import (
    OntologyRef,
    Page,
    Result,
    Streamed,
    Term,
    Unresolved,
    WithWarnings,
    lazily,
)
from ontocarve.operations.seeds import Seeds, SignatureFields
from ontocarve.operations.set_storage import Curation, Draft, Source, StoredSet
from ontocarve.owl.terms import Description

KIND = "term-set"
_MOST_SETS_AT_ONCE = 100_000

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=LINE_PATTERN)]
Note = Annotated[str, Field(max_length=10_000, pattern=TEXT_PATTERN)]
Rule = Annotated[
    str,
    Field(
        max_length=100_000,
        pattern=TEXT_PATTERN,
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
    rejected: TermList = Field(
        default=[], description="Terms that stay out of the set. They also steer its rankings."
    )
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


class TermSetEdit(Fields):
    model_config = examples({"add": ["Tennis"], "remove": ["Rugby"]})

    name: Name | None = None
    description: Note | None = None
    rule: Rule | None = Field(
        default=None,
        description="Its matches replace those of the old rule. Null drops the rule and keeps its matches.",
    )
    terms: TermList | None = Field(
        default=None,
        description="Replaces the members. Give `revision` too, so as not to undo an unseen edit.",
    )
    add: TermList = Field(default=[])
    remove: TermList = Field(default=[], description="Terms to remove. This also undoes a rejection.")
    reject: TermList = Field(default=[], description="Terms to remove, and not to suggest again.")
    seeds: Seeds | None = Field(default=None, description="Replaces the seeds, and adds them to the members.")
    revision: Revision = None
    force: Force = False


class Removal(Fields):
    revision: Revision = None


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


class TermSet(WithWarnings, TermSetSummary):
    ontology: OntologyRef
    terms: Streamed[Term] = Field(description="By IRI.")
    seeds: Streamed[Term]
    rejected: Streamed[Term]
    unresolved: Unresolved


class CreatedSets(WithWarnings):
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
    refuse_overlap(sorted({*terms, *seeds}.intersection(rejected)), "wanted and rejected")
    matches, resolved = _matches(ontology, request.rule)
    if request.size is not None:
        from ontocarve.operations.selection import select_signature

        cut = SignatureFields(seeds=seeds, rejected=rejected, size=request.size)
        terms += map(ontology.stored.iris.__getitem__, select_signature(ontology, cut, False).ids.tolist())
    empty = Curation([], seeds, rule=request.rule if resolved else None, resolved_rule=resolved)
    curation = empty.judged([*terms, *seeds, *matches], rejected)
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
    return add_sets(ontology, drafts, unresolved)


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
def get_term_set(part: Subresource, request: Fields) -> TermSet:
    """A term set with its members.

    >>> games = leisure.create_term_set(name="games", terms=["soccer"])
    >>> leisure.term_set(games.id).terms[0].label
    'football'
    """
    return view(part.ontology, part.ontology.sets.get(part.id))


@operation("edit", "", TermSetEdit, on=KIND, derives=True)
def edit_term_set(part: Subresource, request: TermSetEdit) -> TermSet:
    """Changes only what is given. Additions and removals by several editors all count.

    >>> games = leisure.create_term_set(name="games", terms=["football", "rugby"])
    >>> [term.label for term in leisure.edit_term_set(games, add=["tennis"], remove=["rugby"]).terms]
    ['football', 'tennis']
    """
    ontology, given = part.ontology, request.model_fields_set
    lists = [request.terms or [], request.add, request.seeds or [], request.remove, request.reject]
    (terms, added, seeds, removed, rejected), unresolved = members_of(ontology, lists, request.force)
    refuse_overlap(sorted({*added, *seeds}.intersection(rejected)), "wanted and rejected")
    # An older set may hold a merged id itself.
    taken = ontology.terms.resolve([*request.remove, *request.reject], force=True, follow_merges=False)
    removed += {ontology.stored.iris[each] for each in taken.ids}.difference(rejected)
    seen = ontology.sets.get(part.id)
    matches, resolved = _matches(ontology, request.rule)
    earlier, _ = _matches(ontology, seen.resolved_rule if resolved else None)
    # The old rule's matches are valid only for the revision that was just read.
    revision = seen.revision if resolved and request.revision is None else request.revision

    def edit(current: StoredSet) -> StoredSet:
        current.require_revision(revision)
        curation = current.curation
        if request.terms is not None:
            curation = curation.judged(terms, (), set(curation.members).difference(terms))
        if "rule" in given:
            lapsed = earlier.difference(matches, curation.seeds, terms)
            members = (set(curation.members) - lapsed) | matches.difference(curation.rejected)
            rule = request.rule if resolved else None
            curation = replace(curation, members=sorted(members), rule=rule, resolved_rule=resolved)
        if request.seeds is not None:
            curation = replace(curation, seeds=seeds)
        description = request.description if "description" in given else current.description
        named = replace(current, name=request.name or current.name, description=description)
        return named.revised(curation.judged([*added, *seeds], rejected, removed))

    return view(ontology, ontology.sets.edit(part.id, edit), unresolved=unresolved)


@operation("removal", "", Removal, on=KIND)
def delete_term_set(part: Subresource, request: Removal) -> None:
    """Deletes a term set. Embeddings and evaluations that were made with it stay.

    >>> leisure.delete_term_set(leisure.create_term_set(name="games", terms=["football"]))
    """
    part.ontology.sets.get(part.id).require_revision(request.revision)
    part.ontology.sets.delete(part.id)


def members_of(
    ontology: OpenOntology, lists: Iterable[list[str]], force: bool
) -> tuple[list[list[str]], list[str]]:
    """The IRIs of each list, and the terms that `force` skipped. One error covers every list."""
    lists = list(lists)
    terms = dict.fromkeys(term for each in lists for term in each if term.strip())
    unresolved = ontology.terms.resolve(terms, force=force).unresolved
    iris = {
        term: ontology.stored.iris[ontology.terms.meanings(term)[0]] for term in terms.keys() - unresolved
    }
    return [[iris[term] for term in each if term in iris] for each in lists], unresolved


def add_sets(ontology: OpenOntology, drafts: list[Draft], unresolved: list[str]) -> CreatedSets:
    items = [TermSetSummary(**vars(each)) for each in ontology.sets.add(drafts)]
    return CreatedSets(items=items, total=len(items), unresolved=unresolved)


def view(ontology: OpenOntology, found: StoredSet, *, unresolved: Iterable[str] = ()) -> TermSet:
    lists = {"terms": found.members, "seeds": found.seeds, "rejected": found.rejected}
    shown = {name: lazily(Term(**term) for term in described(ontology, iris)) for name, iris in lists.items()}
    return TermSet.model_validate(
        vars(found) | shown | {"ontology": ontology.ref, "unresolved": [*unresolved]}
    )


def described(ontology: OpenOntology, iris: list[str]) -> Iterator[Description]:
    return map(ontology.terms.describe, ontology.stored.first_with_iris(iris))


def _matches(ontology: OpenOntology, rule: str | None) -> tuple[set[str], str | None]:
    """The IRIs under a rule, and the rule with IRIs for its names."""
    if not rule:
        return set(), None
    from ontocarve.operations.set_rules import apply_rule

    return apply_rule(ontology, rule)[:2]
