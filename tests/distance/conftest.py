from itertools import count

import pytest

import ontocarve
from tests.reasoning.cases import NS


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    """Opens some axioms in functional syntax, with a cache of their own."""
    monkeypatch.setenv("ONTOCARVE_CACHE_DIR", str(tmp_path / "cache"))
    numbers = count()

    def load(axioms):
        path = tmp_path / f"{next(numbers)}.ofn"
        path.write_text(f"Prefix(:=<{NS}>) Ontology({axioms})")
        return ontocarve.load(path)

    return load
