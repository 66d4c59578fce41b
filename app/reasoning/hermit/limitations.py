"""What a user should know of how HermiT read an ontology."""

from ontocarve.formats.functional import render
from ontocarve.reasoning.hermit.datatypes import opaque_datatypes
from ontocarve.reasoning.hermit.reasoner import Theory

_AXIOMS_NAMED = 10


def limitations(theory: Theory) -> list[str]:
    notes = [f"Left out {render(axiom)[:500]}: {why[:300]}" for axiom, why in theory.left_out.items()]
    if len(notes) > _AXIOMS_NAMED:
        notes[_AXIOMS_NAMED:] = [f"Left out {len(notes) - _AXIOMS_NAMED} more axioms."]
    if datatypes := opaque_datatypes(theory.axioms):
        notes.append(
            f"Values of these datatypes, which OWL 2 lacks, are equal only if spelt alike: "
            f"{', '.join(datatypes)}."
        )
    return notes
