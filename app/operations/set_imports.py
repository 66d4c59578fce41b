"""Term sets from subsets and refsets: the ontology's own, or those of an RF2 file."""

import json

from pydantic import Field

from ontocarve.formats import set_files
from ontocarve.operations.ontology import OpenOntology
from ontocarve.operations.operation import operation
from ontocarve.operations.parsed import TERM_SETS_FILE
from ontocarve.operations.requests import Fields, Force, Paged, examples
from ontocarve.operations.results import Page, Row
from ontocarve.operations.set_storage import Draft, Source
from ontocarve.operations.term_sets import CreatedSets, add_sets, members_of
from ontocarve.owl.errors import InputError
from ontocarve.owl.vocabulary import SNOMED

_REFSET = (
    "id\teffectiveTime\tactive\tmoduleId\trefsetId\treferencedComponentId\r\n"
    "6f1c0a52-6a7e-4c0b-9d55-0c1d2e3f4a5b\t20260101\t1\t900000000000207008\t900009\t100001\r\n"
)


class SubsetImport(Fields):
    model_config = examples({"names": ["sport_topic"]})

    names: list[str] | None = Field(default=None, description="As `/subsets` lists them. By default, all.")


class Subset(Row):
    name: str
    source: Source
    size: int


class RefsetImport(Fields):
    content: bytes = Field(kw_only=False, description="An RF2 simple refset file.", examples=[_REFSET])
    force: Force = False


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
    return add_sets(ontology, [each for each in shipped if each.name in wanted], [])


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
    return add_sets(ontology, drafts, unresolved)


def _shipped(ontology: OpenOntology) -> list[Draft]:
    subsets = set_files.subsets(ontology.stored)
    refsets = json.loads(ontology.read(lambda folder: (folder / TERM_SETS_FILE).read_bytes()))
    return [
        *(Draft(name, iris, source="subset") for name, iris in subsets.items()),
        *(_refset(ontology, *each) for each in refsets.items()),
    ]


def _refset(ontology: OpenOntology, refset_id: str, iris: list[str]) -> Draft:
    """A refset's id is also a concept's, whose label describes the refset."""
    concepts = ontology.stored.iris.equal_to(SNOMED + refset_id)
    return Draft(refset_id, iris, ontology.stored.label(concepts[0]) if concepts else None, "refset")
