"""A full disk, and a database that goes away."""

import os
import shutil
import subprocess

import pytest
from sqlalchemy import text

from ontocarve.settings import Settings
from ontocarve.store.store import Store
from tests.running import Service, until
from tests.service.samples import PETS, held_job, is_gone, log_of, post, settled, tree

pytestmark = pytest.mark.slow

HOLD_THE_FIRST_TICKET = """
CREATE TRIGGER hold AFTER INSERT ON workflow_status WHEN (SELECT count(*) FROM workflow_status) = 1
BEGIN UPDATE workflow_status SET status = 'PENDING', executor_id = 'forgetful'; END
"""


@pytest.fixture
def small_disk(tmp_path, request):
    folder = tmp_path / "disk"
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={getattr(request, 'param', 12)}m", "tmpfs", folder]
    if os.geteuid() != 0 or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("cannot mount a small file system")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(13 << 20))


def test_a_full_disk_gives_a_clear_error_and_damages_nothing(tmp_path, small_disk):
    with Service(tmp_path, data_dir=small_disk) as service:
        service.upload(PETS, name="pets")
        too_large = post(service, bytes(13 << 20))
        assert (too_large.status_code, too_large.json()["code"]) == (507, "disk_full")
        assert post(service, tree(40_000), wait=120).json()["code"] == "disk_full"

        fill(small_disk)
        module = {"terms": ["Cat", "Pet"]}
        assert service.post("/v1/ontologies/pets/modules", json=module).json()["code"] == "disk_full"
        assert service.get("/v1/ontologies/pets/terms").json()["total"] == 6

        (small_disk / "filler").unlink()
        assert service.create("/v1/ontologies/pets/modules", **module)["counts"]["logical_axioms"] == 2
        assert not list((small_disk / "scratch").iterdir())


def test_on_a_full_disk_a_job_ends_and_can_be_retried(tmp_path, small_disk):
    with Service(tmp_path, data_dir=small_disk) as service:
        location = post(service, tree(6000)).headers["location"]
        child = held_job(service, service.process)
        fill(small_disk)
        child.resume()
        assert settled(service, location)["error"]["code"] == "disk_full"
        (small_disk / "filler").unlink()
        assert service.post(f"{location}/retry?wait=120").status_code == 201


@pytest.mark.parametrize("small_disk", [64], indirect=True)
def test_a_large_download_that_finds_the_disk_full_says_so(tmp_path, small_disk):
    with Service(tmp_path, data_dir=small_disk) as service:
        content = f"/v1/ontologies/{service.upload(tree(60_000))['id']}/content?format=owx"
        free = shutil.disk_usage(small_disk).free
        (small_disk / "filler").write_bytes(bytes(free - (1 << 20)))
        reply = service.get(content)
        assert (reply.status_code, reply.json()["code"]) == (507, "disk_full")


def test_on_a_full_disk_deleting_frees_space(tmp_path, small_disk):
    with Service(tmp_path, data_dir=small_disk, workers=0) as service:
        locations = [post(service, bytes(size)).headers["location"] for size in (1, 2, 4 << 20)]
        for location in locations:
            # Something else keeps taking whatever is freed.
            fill(small_disk)
            assert service.delete(location).status_code == 204
        assert post(service, bytes(3 << 20)).status_code == 202


def test_a_job_keeps_its_work_through_an_outage_of_postgres(tmp_path, postgres):
    settings = {"database_url": postgres.new_database(), "workers": 2, "worker_timeout_seconds": 3}
    with Service(tmp_path, **settings) as service:
        until(lambda: service.log_file.read_text().count("worker started") == 2)
        location = post(service, tree(6000)).headers["location"]
        child = held_job(service, service.process)
        with postgres.stopped():
            child.resume()
            until(lambda: is_gone(child))
            # Longer than it takes to give a worker up for dead.
            until(lambda: service.log_file.read_text().count("database unavailable") > 20)
            reply = service.get(location)
            assert (reply.status_code, reply.headers["retry-after"]) == (503, "5")
            assert "process_resident_memory_bytes" in service.get("/metrics").text
        assert settled(service, location)["status"] == "ready"
        with postgres.frozen():
            assert service.get("/readyz").json()["code"] == "unavailable"
        with postgres.stopped():
            assert service.stop() == 0
    assert [entry["attempt"] for entry in log_of(service) if entry["message"] == "job started"] == [1]


def test_a_job_that_a_live_worker_holds_but_does_not_run_is_taken_over(tmp_path):
    with Service(tmp_path, workers=0, worker_timeout_seconds=1) as service:
        worker = service.spawn("worker", "--id", "forgetful")
        try:
            until(lambda: "ontocarve_workers 1.0" in service.get("/metrics").text)
            store = Store(Settings(data_dir=service.data_dir))
            # As DBOS leaves it when it cannot record how a workflow ended.
            with store.database.writing() as connection:
                connection.execute(text(HOLD_THE_FIRST_TICKET))
            assert service.upload(PETS, wait=120)["counts"]["classes"] == 4
            store.database.engine.dispose()
        finally:
            worker.kill()
            worker.wait()
    assert [entry["message"] for entry in log_of(service)].count("job taken over") == 1


def test_where_locks_are_not_shared_workers_with_one_id_say_so_and_leave_each_others_jobs_alone(tmp_path):
    with Service(tmp_path, workers=0, worker_timeout_seconds=2) as service:
        twins = [service.spawn("worker", "--id", "same")]
        try:
            until(lambda: "worker started" in service.log_file.read_text())
            # A new file of the same name bears none of the old one's locks.
            (mark,) = service.data_dir.glob("*.catalogue-id")
            mark.unlink()
            mark.touch()
            twins.append(service.spawn("worker", "--id", "same"))
            until(lambda: service.log_file.read_text().count("another worker has this id") >= 2)
            assert service.upload(tree(40_000), wait=120)["counts"]["classes"] == 40_000
        finally:
            for twin in twins:
                twin.kill()
                twin.wait()
    assert "job taken over" not in service.log_file.read_text()
