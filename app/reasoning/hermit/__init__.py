"""HermiT in a child process: consistency, entailment, three-valued membership."""

from ontocarve.reasoning.hermit.child import Undetermined
from ontocarve.reasoning.hermit.reasoner import Reasoner, Theory, Verdict

SMALL_ENOUGH = 3000
"""HermiT is asked unbidden about this many axioms at most. It usually needs a few seconds for them."""

__all__ = ["SMALL_ENOUGH", "Reasoner", "Theory", "Undetermined", "Verdict"]
