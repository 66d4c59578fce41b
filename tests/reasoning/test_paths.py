"""A walk gives the same in Python, compiled, and when it changes from the one to the other midway."""

import numpy as np

from ontocarve.owl.arrays import Ragged
from ontocarve.owl.expressions import ObjectProperty
from ontocarve.reasoning.el import paths
from ontocarve.reasoning.el.graph import Ends
from tests.reasoning.el_cases import classified, random_el


def test_a_walk_does_not_depend_on_how_it_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "modules", {})
    reached = 0
    for seed in range(20):
        graph = classified(tmp_path / f"{seed}.bin", random_el(seed))
        vertices = np.arange(len(graph.up.is_a))
        for property_id in (None, *graph.stored.ids_of(ObjectProperty).tolist()):
            for ends in Ends:
                found = []
                for steps in (10**9, len(vertices) + 1, 0):
                    monkeypatch.setattr(paths, "_steps_to_interpret", steps)
                    rows = graph.follow(
                        graph.up, property_id, Ragged.singly(vertices), vertices % 2 == 0, ends
                    )
                    found.append((rows.offsets.tolist(), rows.values.tolist()))
                assert found[0] == found[1] == found[2]
                reached += len(found[0][1])
    assert reached
