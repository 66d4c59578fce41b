"""One HermiT for the whole test run, so that it pays for one JVM. The child ends with the run."""

from functools import cache

from ontocarve.reasoning.hermit import Reasoner


@cache
def shared_reasoner():
    return Reasoner()
