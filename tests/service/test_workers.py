from contextlib import contextmanager

import pytest

from tests.running import Service, until
from tests.service.samples import descendants, log_of, post, settled, tree


@contextmanager
def worker(service, name, **settings):
    def starts():
        return sum(each["message"] == "worker started" for each in log_of(service))

    before = starts()
    own = Service(service.folder, **service.settings | settings)
    process = own.spawn("worker", "--id", name)
    try:
        until(lambda: starts() > before)
        yield process
    finally:
        process.kill()
        process.wait()


def test_a_worker_refuses_a_directory_with_no_catalogue_and_leaves_nothing(tmp_path):
    service = Service(tmp_path)
    outcome = service.run("worker", "--id", "lost")
    assert (outcome.returncode, "has no catalogue" in outcome.stderr) == (1, True)
    assert not service.data_dir.exists()


@pytest.mark.slow
def test_an_id_is_refused_while_its_worker_lives_and_free_once_it_is_killed(tmp_path):
    with Service(tmp_path, workers=0) as service:
        with worker(service, "same"):
            outcome = service.run("worker", "--id", "same")
            assert (outcome.returncode, 'A live worker has the id "same"' in outcome.stderr) == (1, True)
        with worker(service, "same"):
            assert service.upload(tree(5))["status"] == "ready"


@pytest.mark.slow
def test_each_worker_keeps_its_own_job_slots(tmp_path, database_settings):
    def held_jobs(process):
        jobs = descendants(process, "ontocarve.workers.child")
        for job in jobs:
            job.suspend()
        return len(jobs)

    with (
        Service(tmp_path, workers=0, **database_settings) as service,
        worker(service, "wide", job_slots=3) as wide,
        worker(service, "narrow", job_slots=1) as narrow,
    ):
        uploads = [post(service, tree(2000, f"tag{n}")).headers["location"] for n in range(5)]
        until(lambda: held_jobs(wide) + held_jobs(narrow) >= 4)
        statuses = [service.get(each, params={"wait": 0.2}).json()["status"] for each in uploads]
        assert (held_jobs(wide), held_jobs(narrow), statuses.count("queued")) == (3, 1, 1)
        for job in descendants(narrow, "ontocarve.workers.child"):
            job.resume()
        assert settled(service, uploads[statuses.index("queued")])["status"] == "ready"
