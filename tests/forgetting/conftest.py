from contextlib import nullcontext

import pytest

from ontocarve.forgetting import inferences
from tests.shared_reasoner import shared_reasoner


@pytest.fixture(autouse=True)
def one_jvm(monkeypatch):
    """The engine asks the run's HermiT, rather than starting one for each approximate result."""
    monkeypatch.setattr(inferences, "Reasoner", lambda **_: nullcontext(shared_reasoner()))
