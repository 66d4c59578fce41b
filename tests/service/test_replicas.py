"""A crowd is answered by replicas, and cannot tell."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from ontocarve.api.replicas import CORES
from tests.running import Service, until

PATH = "/v1/ontologies/example"
QUESTIONS = [
    ("rank", {"seeds": ["Football"], "rejected": ["FootballPlayer"]}),
    ("rank", {"term_files": [{"content": "Rm9vdGJhbGwK"}], "method": "nn-rank", "limit": 5}),
    ("rank", {"seeds": ["no such term"]}),
    ("signature", {"seeds": ["Football"], "size": 8}),
    ("modules", {"terms": ["Football"], "type": "bot"}),
]


def replicas(service):
    return [each for each in service.process.children() if "ontocarve.api.replicas" in each.cmdline()]


@pytest.mark.slow
@pytest.mark.skipif(CORES < 2, reason="one core has no replicas")
def test_a_crowd_gets_the_answers_of_one_client_even_if_replicas_die(tmp_path):
    def ask(question):
        reply = service.post(f"{PATH}/{question[0]}", json=question[1])
        return reply.status_code, reply.json()["counts"] if reply.status_code == 201 else reply.json()

    def crowd():
        nonlocal modules
        with ThreadPoolExecutor(20) as pool:
            assert list(pool.map(ask, QUESTIONS * 8)) == alone * 8
        modules += 8
        return replicas(service)

    with Service(tmp_path, example=True) as service:
        service.get(PATH, params={"wait": 120})
        alone, modules = list(map(ask, QUESTIONS)), 1
        assert [status for status, _ in alone] == [200, 200, 422, 200, 201]
        assert not replicas(service)
        first = until(crowd)[0]
        # It opens the catalogue for its first request.
        until(lambda: crowd() and any("catalogue" in file.path for file in first.open_files()))
        for each in (killed := replicas(service)):
            each.kill()
        later = until(lambda: [each for each in crowd() if each not in killed])
        assert service.get(f"{PATH}/fragments").json()["total"] == modules
        assert (
            'route="/v1/ontologies/{o}/modules",status="201"} ' + f"{modules}.0"
            in service.get("/metrics").text
        )
    assert not psutil.wait_procs(later, 10)[1]
