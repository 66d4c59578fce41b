import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.postgres import postgres_programs, running_postgres
from tests.running import Service

LISTS = ("ontologies", "fragments", "term-sets", "embeddings", "committees", "evaluations", "differences")
SLOW_FIXTURES = {"corpus", "postgres", "browser", "small_disk"}

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of public ontologies, which is not part of the project."""
    folder = os.environ.get("ONTOCARVE_CORPUS")
    if not folder:
        pytest.skip("ONTOCARVE_CORPUS is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def shared_service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("service"), example=True) as running:
        yield running


@pytest.fixture(scope="module")
def service(shared_service):
    """A running service that holds only `example`. It is emptied after each file, so their order is free."""
    example = shared_service.get("/v1/ontologies/example").json()
    yield shared_service
    for plural in LISTS:
        for item in shared_service.get(f"/v1/{plural}", params={"limit": 10**6}).json()["items"]:
            if item["id"] not in (example["id"], example["embedding"]):
                options = {} if plural == "term-sets" else {"cascade": True}
                shared_service.delete(f"/v1/{plural}/{item['id']}", params=options)


@pytest.fixture(scope="session")
def postgres():
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with running_postgres() as server:
        yield server


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        if SLOW_FIXTURES & set(item.fixturenames) or parameters.get("database_settings") == "postgres":
            item.add_marker(pytest.mark.slow)
        if item.get_closest_marker("gensim") or parameters.get("model") in ("owl2vec", "fused"):
            item.add_marker(pytest.mark.skipif(not find_spec("gensim"), reason="gensim is not installed"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _without_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skips((yield))


def _without_skips(report):
    if report.skipped and os.environ.get("ONTOCARVE_TEST_EVERYTHING") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"ONTOCARVE_TEST_EVERYTHING allows no skip: {report.longrepr}"
    return report
