"""HermiT in a child process: consistency, entailment, three-valued membership."""

from ontocarve.reasoning.hermit.child import Undetermined
from ontocarve.reasoning.hermit.reasoner import Reasoner, Theory, Verdict

__all__ = ["Reasoner", "Theory", "Undetermined", "Verdict"]
