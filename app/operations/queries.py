"""Queries for a class expression's subclasses and superclasses, and explanations of entailments."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ontocarve.formats import functional
from ontocarve.formats.concepts import read_concept, read_subjects, shown
from ontocarve.operations.axioms import WrittenAxiom
from ontocarve.operations.classifications import classification_of, may_be_inconsistent
from ontocarve.operations.ontology import OpenOntology, Plan
from ontocarve.operations.operation import operation
from ontocarve.operations.products import ProductResult, WithParameters, read_report
from ontocarve.operations.requests import Fields, Paged, Seconds, examples
from ontocarve.operations.results import Findings, Page, Result, Term, Verdict
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.verification.queries import Find, Found, ask_el, is_for_hermit, narrowed

Expression = Annotated[str, Field(min_length=1, max_length=20_000)]


class QueryRequest(Paged):
    model_config = examples(
        {"expression": "plays some Football"},
        {"expression": "Football", "find": "superclasses", "direct": True},
    )

    expression: Expression | None = Field(
        default=None, kw_only=False, description="A class, or an expression in Manchester syntax."
    )
    find: Find | Literal["unsatisfiable"] = Field(
        default="subclasses",
        description="Subclasses and superclasses include equivalents. `unsatisfiable` takes no expression.",
    )
    direct: bool = Field(default=False, description="Only the nearest, without the equivalents.")
    time_limit: Seconds = Field(default=30, description="Seconds for HermiT, where it is asked.")

    @model_validator(mode="after")
    def _has_an_expression(self) -> Self:
        if (self.expression is None) != (self.find == "unsatisfiable"):
            raise ValueError('give either an `expression` or "find": "unsatisfiable"')
        if self.direct and self.find not in ("subclasses", "superclasses"):
            raise ValueError("`direct` goes with subclasses or superclasses")
        return self


class QueryAnswer(Page[Term], WithParameters):
    complete: bool = Field(description="Every item is entailed. If this is false, some may be missing.")
    reasoner: Literal["el", "hermit"]
    unsatisfiable: bool = Field(description="The expression can have no member, so it is under every class.")


class HermitFindings(Findings):
    decided: bool = Field(description="Whether HermiT finished.")


class HermitAnswer(ProductResult, HermitFindings):
    kind = "answer"


class HermitReport(Result):
    """Entity ids."""

    under: list[int]
    above: list[int] | None


class ExplanationRequest(Fields):
    model_config = examples({"sub": "Football", "sup": "Sport"})

    sub: Expression = Field(kw_only=False, description="A class, an individual or a Manchester expression.")
    sup: Expression = Field(
        default="owl:Nothing", kw_only=False, description="By default, it asks why `sub` is unsatisfiable."
    )
    time_limit: Seconds = Field(default=60, description="Seconds for HermiT, where it is asked.")


class ExplanationFindings(Findings):
    verdict: Verdict = Field(description="Whether it follows.")
    axioms: list[WrittenAxiom] = Field(description="Axioms of the source that together entail it.")
    minimal: bool = Field(description="Whether each of them was shown to be needed.")


class StoredExplanation(ProductResult, ExplanationFindings):
    kind = "explanation"


class Justification(WithParameters, ExplanationFindings):
    pass


@operation("question", "query", QueryRequest, derives=True)
def query(ontology: OpenOntology, request: QueryRequest) -> QueryAnswer:
    """The classes or individuals under a class expression, or the classes above it.

    >>> [term.label for term in leisure.query("football", find="superclasses", direct=True)]
    ['ball game', 'team sport']
    """
    expression = (
        ex.NOTHING if request.expression is None else read_concept(ontology.terms, request.expression)
    )
    find: Find = "equivalents" if request.find == "unsatisfiable" else request.find
    classification, index = classification_of(ontology), ontology.index
    found = ask_el(classification, index, expression, find, request.direct)
    reasoner: Literal["el", "hermit"] = "el"
    if not found.complete and is_for_hermit(index, expression, find):
        parameters = {
            "axiom": functional.render(ax.SubClassOf(expression, ex.THING)),
            "find": find,
            "time_limit": request.time_limit,
        }
        product = ontology.obtain(Plan(ontology, HermitAnswer.kind, "answer", parameters, shared=True))
        if product.result["decided"]:
            report = HermitReport(**read_report(ontology, product))
            above = None if report.above is None else np.array(report.above, np.int32)
            found, reasoner = Found(np.array(report.under, np.int32), above, True), "hermit"
    ids = narrowed(classification, found, find, request.direct)
    return QueryAnswer.of(
        request,
        map(ontology.term, request.part_of(ids).tolist()),
        len(ids),
        complete=found.complete,
        reasoner=reasoner,
        unsatisfiable=found.above is None,
        ontology=ontology.ref,
        parameters=request.model_dump() | {"expression": shown(ontology.terms, expression)},
    )


@operation("question", "explain", ExplanationRequest, derives=True)
def explain_entailment(ontology: OpenOntology, request: ExplanationRequest) -> Justification:
    """A minimal set of the ontology's axioms from which `sub SubClassOf sup` follows.

    >>> [axiom.manchester for axiom in leisure.explain("futsal", "football").axioms]
    ['futsal SubClassOf football']
    """
    (sub,), sup = read_subjects(ontology.terms, request.sub), read_concept(ontology.terms, request.sup)
    question = ax.SubClassOf(ex.ObjectOneOf((sub,)) if isinstance(sub, ex.NamedIndividual) else sub, sup)
    # Everything follows from an inconsistent ontology, so only its inconsistency is worth explaining.
    if question != ax.SubClassOf(ex.THING, ex.NOTHING) and may_be_inconsistent(ontology):
        classification_of(ontology)
    parameters = {"axiom": functional.render(question), "time_limit": request.time_limit}
    plan = Plan(ontology, StoredExplanation.kind, "explanation", parameters, shared=True)
    return Justification(
        **ontology.obtain(plan).result, ontology=ontology.ref, parameters=request.model_dump()
    )
