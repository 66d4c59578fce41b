"""HermiT in a child process: consistency, entailment, three-valued membership."""

from ontocarve.reasoning.hermit.child import Undetermined
from ontocarve.reasoning.hermit.reasoner import Reasoner, Theory, Verdict

SMALL_ENOUGH = 3000
"""HermiT is used automatically on at most this many axioms, for which it usually needs seconds."""

__all__ = ["SMALL_ENOUGH", "Reasoner", "Theory", "Undetermined", "Verdict"]
