"""What a new release of an ontology means for a list of its terms, and carrying a term set there."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from ontocarve.operations.ontology import OpenOntology, Subresource
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Fields, Id, TermList, examples
from ontocarve.operations.results import Deprecation, OntologyRef, Result, Row, Term, WithWarnings
from ontocarve.operations.set_storage import Curation, Draft
from ontocarve.operations.term_sets import KIND, Revision, Rule, TermSet, members_of, view
from ontocarve.owl.errors import InputError
from ontocarve.owl.hierarchy import Hierarchy
from ontocarve.owl.terms import collected_warnings
from ontocarve.owl.vocabulary import ALTERNATIVE_ID

_MOST_SUGGESTED = 1000


class Merge(Row):
    term: Term
    into: Term


class Relabelling(Row):
    term: Term
    previous_label: str | None


class NewTerm(Term):
    definition: str | None
    reason: str


class TermChanges(Result):
    """A term that is gone or obsolete is shown as the earlier release had it."""

    merged: list[Merge]
    obsoleted: list[Deprecation]
    missing: list[Term] = Field(description="The new release does not have them at all.")
    relabelled: list[Relabelling]
    entered: list[Term] = Field(description="Newly under the rule.")
    left: list[Term] = Field(description="No longer under the rule.")
    suggestions: list[NewTerm] = Field(description="The release's new terms that seem to belong, best first.")


class Carry(TermChanges, WithWarnings):
    source: OntologyRef
    target: OntologyRef
    revision: int = Field(
        description="The set's revision. Give it when you accept, in case the set has changed since."
    )
    size: int = Field(description="The number of members that the set would have.")


class ReleaseRequest(Fields):
    model_config = examples({"ontology": "example"})

    ontology: Id | None = Field(
        default=None,
        kw_only=False,
        description="An id or name. By default, the newest upload of the same name.",
    )


class CarryRequest(ReleaseRequest):
    rule: Rule | None = Field(
        default=None, description="A rule in place of the set's own, if that no longer fits."
    )


class Acceptance(CarryRequest):
    add: TermList = Field(default=[], description="Terms to add, such as some of the suggestions.")
    reject: TermList = Field(default=[])
    revision: Revision = None


@operation("question", "carry", CarryRequest, on=KIND, derives=True)
def carry_term_set(part: Subresource, request: CarryRequest) -> Carry:
    """Previews how a term set would change in another release. Nothing is stored.

    >>> games = leisure.create_term_set(name="games", rule="<< ball game")
    >>> leisure.carry_term_set(games, leisure).size == games.size
    True
    """
    old, found = part.ontology, part.ontology.sets.get(part.id)
    new = release_of(old, request.ontology)
    changes, carried = compare_releases(old, new, found.curation, request.rule)
    changes = with_suggestions(changes, old, new, carried)
    return Carry(
        **vars(changes), source=old.ref, target=new.ref, revision=found.revision, size=len(carried.members)
    )


@operation("addition", "carry/accept", Acceptance, on=KIND, derives=True)
def accept_carry(part: Subresource, request: Acceptance) -> TermSet:
    """Makes the carried set, as a new set of the other release. The earlier one stays as it is.

    >>> games = leisure.create_term_set(name="games", terms=["football"])
    >>> carried = leisure.accept_carry(games, leisure, add=["futsal"])
    >>> carried.size, carried.previous == games.id
    (2, True)
    """
    found, new = part.ontology.sets.get(part.id), release_of(part.ontology, request.ontology)
    found.require_revision(request.revision)
    _, carried = compare_releases(part.ontology, new, found.curation, request.rule)
    (added, rejected), _ = members_of(new, [request.add, request.reject], False)
    carried = carried.judged(added, rejected)
    draft = Draft(found.name, carried.members, found.description, curation=carried, previous=found.id)
    return view(new, *new.sets.add([draft]))


def release_of(ontology: OpenOntology, reference: str | None) -> OpenOntology:
    return ontology.other(reference or ontology.ref.name or ontology.id)


def compare_releases(
    old: OpenOntology, new: OpenOntology, curation: Curation, rule: str | None = None
) -> tuple[TermChanges, Curation]:
    """What the new release changes, without suggestions, and the set after those changes."""
    changes = TermChanges(
        merged=[], obsoleted=[], missing=[], relabelled=[], entered=[], left=[], suggestions=[]
    )
    # The changes say all that a warning would.
    with collected_warnings():
        successors = {iri: _follow(old, new, iri, changes) for iri in curation.members}
        unreported = changes.model_copy(update={name: [] for name in TermChanges.model_fields})
        rejected = {
            successor for iri in curation.rejected for successor in _follow(old, new, iri, unreported)
        }
    members = {successor for each in successors.values() for successor in each}
    seeds = {successor for iri in curation.seeds for successor in successors.get(iri, ())}
    carried = replace(
        curation, members=sorted(members), seeds=sorted(seeds), rejected=sorted(rejected - members)
    )
    if not (rule or curation.resolved_rule):
        return changes, carried
    from ontocarve.operations.set_rules import apply_rule, renamed

    before = apply_rule(old, curation.resolved_rule).iris if curation.resolved_rule else set()
    followed = renamed(curation.resolved_rule or "", lambda iri: _follow(old, new, iri, unreported))
    try:
        now = apply_rule(new, rule or followed)
    except InputError as error:
        if rule or error.code not in ("unresolved_terms", "unknown_term"):
            raise
        raise InputError(
            "bad_rule",
            f"The rule names a term that the release lacks. Give a `rule` in its place. {error.detail}",
        ) from None
    carried = replace(
        carried, rule=rule or (curation.rule if followed == curation.resolved_rule else now.rule)
    )
    entered, left = now.iris - before - members - rejected, (before - now.iris) & members - seeds
    changes.entered.extend(map(new.term, new.stored.first_with_iris(sorted(entered))))
    changes.left.extend(map(new.term, new.stored.first_with_iris(sorted(left))))
    return changes, replace(carried, members=sorted((members | entered) - left), resolved_rule=now.rule)


def with_suggestions(
    changes: TermChanges, old: OpenOntology, new: OpenOntology, carried: Curation
) -> TermChanges:
    """Adds suggestions: the release's new terms that rank within the topic, or are a member's child."""
    from ontocarve.operations.reviews import explained, selection_for

    if old.sha256 == new.sha256 or not (selection := selection_for(new, carried)):
        return changes
    members = new.stored.with_iris(carried.members)
    taken = selection.ranking.signature(selection.ranker.automatic_size(selection.query))
    likely = np.setdiff1d(np.union1d(taken, Hierarchy.of(new.stored).children.take(members).values), members)
    fresh = [each for each in likely.tolist() if not old.stored.iris.equal_to(new.stored.iris[each])]
    suggestions = [
        NewTerm(**vars(term) | {"reason": term.reason.summary if term.reason else ""})
        for term in explained(selection, np.array(fresh, np.int64), _MOST_SUGGESTED)
    ]
    return changes.model_copy(update={"suggestions": suggestions})


def _follow(old: OpenOntology, new: OpenOntology, iri: str, changes: TermChanges) -> list[str]:
    """The IRIs that stand for a term in the new release. Any change is added to `changes`."""
    before, now = old.stored.iris.equal_to(iri)[:1], new.stored.iris.equal_to(iri)[:1]
    if not before:
        return [iri] * len(now)
    term = old.term(before[0])
    # A merged id may be left only as an alternative id of its successor.
    meant = new.terms.meanings(iri if now else term.curie or iri)
    if meant and new.stored.iris[meant[0]] != iri and (now or new.stored.values(meant[0], [ALTERNATIVE_ID])):
        changes.merged.append(Merge(term=term, into=new.term(meant[0])))
        return [new.stored.iris[meant[0]]]
    # An RF2 release keeps no inactive concept, but only the links from its IRI to its successors.
    if not now or (new.stored.deprecated[now[0]] and not old.stored.deprecated[before[0]]):
        obsolete = Deprecation.of(term, new.terms, now[0] if now else iri)
        if now or obsolete.replaced_by or obsolete.consider:
            changes.obsoleted.append(obsolete)
        else:
            changes.missing.append(term)
        ids = [each for term in obsolete.replaced_by for each in new.terms.meanings(term.iri)]
        return [new.stored.iris[each] for each in ids if not new.stored.deprecated[each]]
    if new.stored.label(now[0]) != term.label:
        changes.relabelled.append(Relabelling(term=new.term(now[0]), previous_label=term.label))
    return [iri]
