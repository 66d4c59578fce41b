import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from ontocarve.owl.errors import InputError
from ontocarve.store.cache import MOST_FRAGMENTS, OpenFolders
from ontocarve.workers.memory import JobMemory
from tests.running import Service
from tests.service.samples import log_of, post, settled, tree


@contextmanager
def holding(megabytes):
    program = f"import sys; held = b'x' * ({megabytes} << 20); print(flush=True); sys.stdin.read()"
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        yield process.pid


def test_past_the_cap_the_second_largest_job_waits_for_the_largest():
    memory = JobMemory(cap_mb=200)
    with ExitStack() as stack:
        small, large, middle, huge = (stack.enter_context(holding(size)) for size in (10, 120, 90, 210))
        with memory.counting(small), memory.counting(large):
            assert [memory.crowding(pid) for pid in (small, large)] == [None, None]
            with memory.counting(middle):
                assert [memory.crowding(pid) for pid in (middle, small, large)] == [large, None, None]
        assert large not in memory
        with pytest.raises(InputError, match="over 200 MB"):
            memory.crowding(huge)


@pytest.mark.slow
def test_jobs_that_fit_only_one_at_a_time_all_finish(tmp_path):
    # Each peaks at about 190 MB, and they start together.
    with Service(tmp_path, workers=0, job_memory_mb=250) as service:
        locations = [post(service, tree(100_000, tag)).headers["location"] for tag in ("first", "second")]
    with Service(tmp_path, job_memory_mb=250) as service:
        assert [settled(service, each)["status"] for each in locations] == ["ready", "ready"]
    endings = {(entry["ending"], entry["attempt"]) for entry in log_of(service) if "ending" in entry}
    assert endings == {("done", 1), ("interrupted", 1)}


@pytest.mark.slow
def test_a_run_of_fragments_pushes_no_ontology_out_of_the_cache(tmp_path):
    cache = OpenFolders(capacity=MOST_FRAGMENTS + 2)
    cache.views(tmp_path, is_fragment=False)["terms"] = "opened"
    for number in range(100):
        cache.views(tmp_path / str(number), is_fragment=True)
    assert len(cache) == MOST_FRAGMENTS + 1
    assert cache.views(tmp_path, is_fragment=False) == {"terms": "opened"}
