import pytest

import ontocarve
from ontocarve.example import EXAMPLE


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOCARVE_CACHE_DIR", str(folder := tmp_path_factory.getbasetemp() / "library-cache"))
        patch.delenv("ONTOCARVE_TOKEN", raising=False)
        yield folder


@pytest.fixture(scope="module", params=["load", "connect"])
def way_in(request):
    return request.param


@pytest.fixture(scope="module")
def opened(way_in, request, cache):
    """Opens a file or an owlready2 ontology, in this process or on a service."""
    if way_in == "load":
        return ontocarve.load
    service = ontocarve.connect(request.getfixturevalue("service").url)
    return lambda source, **options: service.upload(source, embed=False, **options)


@pytest.fixture(scope="module")
def leisure(way_in, request, cache):
    if way_in == "load":
        return ontocarve.load(EXAMPLE)
    return ontocarve.connect(request.getfixturevalue("service").url).ontology("example")
