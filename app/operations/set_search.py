"""Term sets as annotations: loading thousands from one file, and ranking them against a list."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from ontocarve.formats.associations import read_associations
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.requests import Fields, Force, Paged, TermList, examples
from ontocarve.operations.results import Page, Row, SkippedLine
from ontocarve.operations.set_storage import Draft
from ontocarve.operations.similarity import (
    INFORMATION,
    Basis,
    BestMatch,
    Comparison,
    Information,
    SimilarityFields,
)
from ontocarve.operations.term_sets import CreatedSets, add_sets, members_of
from ontocarve.owl.errors import InputError

MOST_SETS = 200_000
LONGEST_NAME = 200
_MATCHES_AT_ONCE = 100_000


class AnnotationImport(Fields):
    content: bytes = Field(
        kw_only=False,
        description="A table of set and term, a GAF file or phenotype.hpoa.",
        examples=["Ann,Football\nAnn,Rugby\n"],
    )
    force: Force = False


class AnnotatedSets(CreatedSets):
    negated: int = Field(description="The rows that were left out because they say NOT.")


class SetQuestion(SimilarityFields, Paged):
    model_config = examples({"terms": ["Football", "Tennis"], "limit": 5})

    terms: TermList = Field(kw_only=False)
    information: Information = Field(default="term-sets", description=INFORMATION)
    limit: int = Field(default=20, ge=0, description="Any size, so that one call can return everything.")


class SimilarSet(Row):
    id: str
    name: str
    description: str | None
    size: int
    similarity: float
    tied: int = Field(description="How many sets in the whole list are just as similar, itself included.")
    matches: list[BestMatch] = Field(description="For each term of the request, the most like it in the set.")


class SimilarSets(Basis, Page[SimilarSet]):
    pass


@operation("question", "term-sets/search", SetQuestion, derives=True)
def search_term_sets(ontology: OpenOntology, request: SetQuestion) -> SimilarSets:
    """The ontology's term sets, most like a list of classes first, then by name.

    >>> _ = leisure.create_term_set(name="racket sports", terms=["tennis"])
    >>> leisure.search_term_sets(["tennis"])[0].similarity
    1.0
    """
    comparison = Comparison(ontology, request)
    (query,), sets = comparison.classes(request.terms), comparison.sets
    scores = comparison.scores(query, sets.rows)
    listed = request.part_of(np.argsort(-scores, kind="stable"))
    ordered = np.sort(scores)
    ties = ordered.searchsorted(scores[listed], "right") - ordered.searchsorted(scores[listed])

    def found() -> Iterator[SimilarSet]:
        step = max(_MATCHES_AT_ONCE // len(query), 1)
        for start in range(0, len(listed), step):
            batch = listed[start : start + step]
            explained = comparison.matches(query, sets.rows.take(batch))
            for row, tied, matches in zip(batch.tolist(), ties[start:].tolist(), explained, strict=False):
                yield SimilarSet(
                    **vars(sets.headers[row]), similarity=scores[row], tied=tied, matches=matches
                )

    return SimilarSets.of(request, found(), len(scores), **vars(comparison.basis()))


@operation("addition", "term-sets/annotations", AnnotationImport)
def import_annotations(ontology: OpenOntology, request: AnnotationImport) -> AnnotatedSets:
    r"""A term set for each disease, gene or other name in a file. Loading it twice adds nothing.

    >>> table = b"Ann,football\nAnn,rugby\nBo,tennis\n"
    >>> [(each.name, each.size) for each in leisure.import_annotations(table).items]
    [('Ann', 2), ('Bo', 1)]
    """
    found = read_associations(request.content, lambda cell: bool(cell and ontology.terms.meanings(cell)))
    if len(found.terms) > MOST_SETS or any(
        len(name) > LONGEST_NAME or not name.isprintable() for name in found.terms
    ):
        detail = f"A file may give {MOST_SETS:,} sets, named in up to {LONGEST_NAME} printable characters."
        raise InputError("bad_term_file", detail)
    lists, unresolved = members_of(ontology, map(list, found.terms.values()), request.force)
    drafts = [
        Draft(name, sorted(set(iris)), found.descriptions[name].replace("\0", "") or None, "annotations")
        for name, iris in zip(found.terms, lists, strict=True)
        if iris
    ]
    headings = (row.skipped("header" if row.cell(1) else "title") for row in found.headings)
    skipped = [SkippedLine(file=None, **each._asdict()) for each in headings]
    created = add_sets(ontology, drafts, unresolved).model_copy(update={"skipped": skipped})
    return AnnotatedSets(**vars(created), negated=found.negated)
