"""A list that is sent in batches equals its short pages, and keeps to the OpenAPI document's model."""

import pytest

from ontocarve.api.resources import with_job_state
from ontocarve.operations.browsing import Contribution, NumberedAxiom
from ontocarve.operations.comparison import Changes
from ontocarve.operations.fragments import Fragment
from ontocarve.operations.ranking import ExtendedSignature, RankedTerms
from ontocarve.operations.results import BATCH, Page
from ontocarve.operations.search import FoundTerm
from ontocarve.operations.term_sets import TermSet
from tests.service.samples import tree

CLASSES = 2 * BATCH + 100
PATH = "/v1/ontologies/long"
EVERY_TERM = {"seeds": ["T:9"], "threshold": 0}


@pytest.fixture(scope="module")
def module(service):
    service.upload(tree(CLASSES), name="long", embed="true")
    return service.create(f"{PATH}/modules", **EVERY_TERM)


def whole(model, reply):
    """The reply's JSON, which must fit the model and have no field beyond it."""
    assert reply.is_success, reply.text
    assert model.model_validate(reply.json()).model_dump(mode="json", exclude_unset=True) == reply.json()
    return reply.json()


def assert_pages_agree(model, ask):
    everything = whole(model, ask(limit=10**6, offset=0))
    assert len(everything["items"]) == everything["total"] > 2 * BATCH
    for limit, offset in ((BATCH, 0), (BATCH + 1, 7), (50, BATCH - 25), (0, 3), (5, 10**6)):
        page = whole(model, ask(limit=limit, offset=offset))
        assert page["items"] == everything["items"][offset : offset + limit]
        assert (page["total"], page["limit"], page["offset"]) == (everything["total"], limit, offset)


def test_terms_and_rankings(service, module):
    assert_pages_agree(Page[FoundTerm], lambda **window: service.get(f"{PATH}/terms", params=window))

    def ranked(**window):
        body = {"seeds": ["T:9"], "method": "nn-rank", "explain": True}
        return service.post(f"{PATH}/rank", json=body | window)

    assert_pages_agree(RankedTerms, ranked)


def test_a_fragments_lists(service, module):
    path, other = f"/v1/fragments/{module['id']}", service.create(f"{PATH}/modules", terms=["T:1"])["id"]
    assert len(whole(with_job_state(Fragment), service.get(path))["signature"]) == CLASSES
    assert_pages_agree(Page[NumberedAxiom], lambda **window: service.get(f"{path}/axioms", params=window))
    assert_pages_agree(
        Changes, lambda **window: service.get(f"{path}/changes", params=window | {"since": other})
    )
    assert (
        len(whole(Page[Contribution], service.get(f"{path}/contributions?limit={CLASSES}"))["items"])
        == CLASSES
    )


def test_signatures_and_term_sets(service, module):
    terms = whole(ExtendedSignature, service.post(f"{PATH}/signature", json=EVERY_TERM))["terms"]
    assert len(terms) == CLASSES
    reply = service.post(f"{PATH}/term-sets", json={"name": "all", "terms": [term["iri"] for term in terms]})
    assert whole(TermSet, reply)["terms"] == sorted(terms, key=lambda term: term["iri"])
    assert (reply.status_code, service.get(reply.headers["location"]).json()) == (201, reply.json())
