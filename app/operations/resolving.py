"""Resolving a list of names to terms, as a check before another request."""

from pydantic import Field

from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Fields, Force, TermList, examples
from ontocarve.operations.results import Deprecation, Row, Term, WithWarnings
from ontocarve.owl.errors import InputError


class ResolutionRequest(Fields):
    model_config = examples({"terms": ["soccer", "footbal"], "force": True})

    terms: TermList = Field(kw_only=False)
    force: Force = False


class Unmatched(Row):
    term: str
    reason: str = Field(description="`unknown`, `ambiguous` or `mangled`.")
    matches: list[Term]


class Resolution(WithWarnings):
    terms: list[Term] = Field(description="In the order given, each once.")
    unmatched: list[Unmatched] = Field(description="The names that `force` skipped, with near matches.")
    deprecated: list[Deprecation]


@operation("question", "resolve", ResolutionRequest)
def resolve_terms(ontology: OpenOntology, request: ResolutionRequest) -> Resolution:
    """The terms that names stand for, as any other request would take them.

    >>> checked = leisure.resolve(["soccer", "futsall"], force=True)
    >>> checked.terms[0].label, checked.unmatched[0].matches[0].label
    ('football', 'futsal')
    """
    terms, unmatched = ontology.terms, []
    resolved = terms.resolve(request.terms, force=request.force)
    try:
        terms.resolve(resolved.unresolved)
    except InputError as error:
        unmatched = error.fields["terms"]
    retired = [each for each in resolved.ids if ontology.stored.deprecated[each]]
    deprecated = [Deprecation.of(ontology.term(each), terms, each) for each in retired]
    return Resolution(
        terms=list(map(ontology.term, resolved.ids)), unmatched=unmatched, deprecated=deprecated
    )
