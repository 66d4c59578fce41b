import pytest

from tests.running import Service, until
from tests.service.samples import PETS, descendants, held_job, is_gone, post, settled, stored_files, tree

pytestmark = pytest.mark.slow


def interrupted_upload(service, process, tag):
    location = post(service, tree(15_000, tag)).headers["location"]
    return location, held_job(service, process)


def test_a_job_finishes_after_each_kind_of_stop(tmp_path):
    with Service(tmp_path) as service:
        for victim in ("child", "worker", "api", "graceful"):
            location, child = interrupted_upload(service, service.process, victim)
            (worker,) = descendants(service.process, "worker")
            if victim == "graceful":
                assert service.stop() == 0
            else:
                {"child": child, "worker": worker, "api": service.process}[victim].kill()
            until(lambda child=child: is_gone(child))
            if victim in ("api", "graceful"):
                until(lambda worker=worker: is_gone(worker))
                service.process.wait()
                service.start()
            assert settled(service, location)["counts"]["logical_axioms"] == 14_999, victim
        assert not list((service.data_dir / "scratch").iterdir())


def test_a_restart_reuses_the_stored_vectors(tmp_path):
    with Service(tmp_path) as service:
        service.upload(PETS, name="pets", embed="true")
        until(lambda: service.get("/v1/classifications?status=ready").json()["total"])
        ranking, files = service.ask("/v1/ontologies/pets/rank", seeds=["Cat"]), stored_files(service)
    with Service(tmp_path, workers=0) as restarted:
        assert restarted.ask("/v1/ontologies/pets/rank", seeds=["Cat"]) == ranking
        assert stored_files(restarted) == files


@pytest.mark.parametrize("failure", ["kill", "suspend"])
def test_on_postgres_two_apis_share_a_catalogue_and_a_worker_takes_over(tmp_path, postgres, failure):
    settings = {"database_url": postgres.new_database(), "workers": 0, "worker_timeout_seconds": 3}
    with Service(tmp_path, **settings) as first, Service(tmp_path, **settings) as second:
        workers = [first.spawn("worker", "--id", "doomed")]
        try:
            location, _ = interrupted_upload(first, workers[0], failure)
            getattr(workers[0], failure)()
            workers.append(second.spawn("worker", "--id", "heir"))
            ready = settled(second, location)
            assert ready["status"] == "ready"
            if failure == "suspend":
                # One that was only thought dead must not undo what its heir did.
                workers[0].resume()
                until(lambda: not descendants(workers[0], "ontocarve.workers.child"))
            assert first.get(location).json() == ready
            fragment = first.create(f"{location}/modules", terms=["T:9", "T:1"])
            assert second.get(f"/v1/fragments/{fragment['id']}/content").text.count("SubClassOf") == 2
            assert second.delete(location, params={"cascade": True}).status_code == 204
            assert (first.get(f"{location}/terms").status_code, stored_files(first)) == (404, [])
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
