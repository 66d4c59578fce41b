import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.running import Service, until
from tests.service.samples import (
    PETS,
    descendants,
    held_job,
    is_gone,
    job_process,
    post,
    settled,
    stored_files,
    tree,
)

pytestmark = pytest.mark.slow

SLOW_EMBEDDING = {"embed": "owl2vec"}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A service whose processes and files are these tests' alone."""
    with Service(
        tmp_path_factory.mktemp("jobs"), cache_size=2, max_upload_mb=20, max_request_mb=1
    ) as service:
        yield service


def await_classifications(service):
    """One follows each embedded upload, and its process must not be taken for another job's."""

    def statuses():
        return {each["status"] for each in service.get("/v1/classifications").json()["items"]}

    until(lambda: statuses().isdisjoint({"queued", "running"}))
    time.sleep(0.2)


@pytest.fixture(autouse=True)
def after_earlier_classifications(own):
    await_classifications(own)


@pytest.mark.gensim
def test_an_ontology_is_usable_while_embedded_and_holds_up_no_short_job(own):
    location = post(own, tree(30_000), **SLOW_EMBEDDING).headers["location"]
    until(lambda: own.get(location).json()["parsed"])
    await_classifications(own)
    child = job_process(own.process)
    child.suspend()

    assert own.get(f"{location}/terms?q=branch 77").json()["items"][0]["curie"] == "T:77"
    assert own.create(f"{location}/modules", terms=["T:9", "T:1"])["counts"]["logical_axioms"] == 2
    assert own.post(f"{location}/rank", json={"seeds": ["T:9"]}).json()["code"] == "not_ready"
    assert own.upload(PETS, embed="true")["status"] == "ready"
    waiting = own.get(location).json()
    assert waiting["status"] == "running"
    assert 0 < waiting["progress"] < 1

    assert own.post(f"{location}/cancel").json()["status"] == "cancelled"
    until(lambda: is_gone(child))
    assert own.get(f"/v1/embeddings/{waiting['embedding']}").json()["status"] == "cancelled"
    assert own.post(f"{location}/retry").json()["status"] == "running"
    assert own.delete(location, params={"cascade": True}).status_code == 204
    until(lambda: not list((own.data_dir / "scratch").iterdir()))


@pytest.mark.gensim
def test_long_trainings_in_every_slot_hold_up_no_upload_or_interpolant(own):
    path = f"/v1/ontologies/{own.upload(tree(6000, 'trained'))['id']}"
    endless = {"model": "owl2vec", "epochs": 100, "walks": 100}
    trainings = [own.post(f"{path}/embeddings", json=endless).headers["location"] for _ in range(3)]
    until(lambda: len(descendants(own.process, "ontocarve.workers.child")) == 2)

    assert own.upload(tree(6000, "beside"), embed="true", wait=120)["embedding"]
    interpolant = own.post(f"{path}/interpolants?wait=120", json={"terms": ["T:1", "T:27"]})
    assert interpolant.json()["counts"]["logical_axioms"] == 1
    await_classifications(own)
    assert [own.get(each).json()["status"] for each in trainings] == ["running", "running", "queued"]
    assert [
        child.nice() > own.process.nice() for child in descendants(own.process, "ontocarve.workers.child")
    ] == [True] * 2
    assert own.delete(path, params={"cascade": True}).status_code == 204
    until(lambda: not list((own.data_dir / "scratch").iterdir()))


def test_deleting_asks_before_it_takes_users_data_and_frees_the_disk(own):
    before = stored_files(own)
    path = f"/v1/ontologies/{own.upload(PETS, name='doomed')['id']}"
    fragment = f"/v1/fragments/{own.create(f'{path}/modules', terms=['Cat'])['id']}"
    assert own.post(f"{path}/term-sets", json={"name": "cats", "terms": ["Cat"]}).status_code == 201

    refusal = own.delete(path)
    assert (refusal.status_code, refusal.json()["dependants"]) == (409, {"fragment": 1, "term_set": 1})
    assert own.get(f"{fragment}/content").status_code == 200
    assert own.delete(path, params={"cascade": True}).status_code == 204
    assert own.get(path).status_code == own.get(fragment).status_code == 404
    assert stored_files(own) == before


def test_an_equal_upload_is_embedded_again_once_its_embedding_was_deleted(own):
    first = own.upload(PETS, name="twice", embed="true")
    assert own.upload(PETS, name="twice", embed="true") == first
    assert own.delete(f"/v1/embeddings/{first['embedding']}").status_code == 204
    own.create("/v1/ontologies/twice/embeddings", model="spectral", dimensions=8)

    second = own.upload(PETS, name="twice", embed="true")
    assert second["id"] == first["id"]
    assert own.ask("/v1/ontologies/twice/rank", seeds=["Cat"])["embedding"]["id"] == second["embedding"]


def test_a_retry_embeds_an_upload_whose_unfinished_embedding_was_deleted(own):
    location = post(own, tree(60_000, "unfinished"), embed="true").headers["location"]
    embedding = until(lambda: own.get(location).json()["embedding"], pause=0.005)
    assert own.delete(f"/v1/embeddings/{embedding}").status_code == 204
    assert own.get(location).json()["status"] == "cancelled"

    assert own.post(f"{location}/retry?wait=120").status_code == 201
    assert own.ask(f"{location}/rank", seeds=["T:9"])["total"] == 60_000


def test_deleting_is_safe_during_reads(own):
    path = f"/v1/ontologies/{own.upload(tree(2000, 'read'))['id']}"

    def read_until_gone(client):
        statuses = [200]
        while statuses[-1] < 300:
            module = own.post(f"{path}/modules", json={"terms": [f"T:{len(statuses)}", f"T:{client}"]})
            reads = [f"{path}/terms?q=branch", f"{path}/subsets", module.headers.get("location", path)]
            assert own.get("/v1/fragments").status_code == 200
            statuses += [*(own.get(each).status_code for each in reads), module.status_code]
        return set(statuses)

    with ThreadPoolExecutor(4) as pool:
        readers = pool.map(read_until_gone, range(4))
        until(lambda: own.get(f"{path}/fragments").json()["total"] > 10)
        assert own.delete(path, params={"cascade": True}).status_code == 204
        assert set().union(*readers) == {200, 201, 404}


def test_the_cache_of_open_ontologies_is_bounded(own):
    for name in "abc":
        assert own.get(f"/v1/ontologies/{own.upload(PETS, name=name)['id']}/terms").json()["total"] == 6
    assert "ontocarve_open_resources 2.0" in own.get("/metrics").text


def test_size_limits_refuse_with_the_setting_that_raises_them(own):
    before = stored_files(own)
    megabytes = (bytes(1 << 20) for _ in range(21))
    for reply in (post(own, bytes(21 << 20)), post(own, megabytes)):
        assert (reply.status_code, reply.json()["code"]) == (413, "too_large")
        assert "ONTOCARVE_MAX_UPLOAD_MB" in reply.json()["detail"]
    assert own.post("/v1/links", content=bytes(2 << 20)).status_code == 413
    assert stored_files(own) == before


def test_a_job_that_keeps_crashing_fails_alone_and_can_be_retried(own):
    location = post(own, tree(60_000, "crash")).headers["location"]
    for _ in range(5):
        child = job_process(own.process)
        child.kill()
        until(lambda child=child: is_gone(child), pause=0.005)
    assert settled(own, location)["error"]["code"] == "job_crashed"
    assert own.post(f"{location}/retry?wait=120").json()["status"] == "ready"


@pytest.mark.parametrize(
    ("cap", "code"), [({"job_seconds": 0.1}, "job_timed_out"), ({"job_memory_mb": 5}, "out_of_memory")]
)
def test_a_job_past_its_cap_fails(tmp_path, cap, code):
    with Service(tmp_path, **cap) as service:
        assert post(service, tree(30_000), wait=120).json()["code"] == code
        assert len(stored_files(service)) == 1


def test_a_full_queue_answers_429(tmp_path):
    with Service(tmp_path, workers=0, max_queued_jobs=2) as service:
        first, second, third = (post(service, PETS, name=name) for name in "abc")
        assert (first.status_code, second.status_code, third.status_code) == (202, 202, 429)
        assert int(third.headers["retry-after"]) > 0
        service.post(f"{first.headers['location']}/cancel")
        assert post(service, PETS, name="c").status_code == 202


def test_jobs_go_on_after_the_fork_server_is_killed(own):
    location = post(own, tree(15_000, "orphan")).headers["location"]
    child = held_job(own, own.process)
    child.parent().kill()
    assert settled(own, location)["status"] == "ready"
    assert is_gone(child)
