"""Checks that a fragment's axioms follow from its source, and which consequences it has lost."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ontocarve.extraction.guarantee import Guarantee
from ontocarve.forgetting.helpers import with_helpers
from ontocarve.owl.axioms import EquivalentClasses, LogicalAxiom, SubClassOf
from ontocarve.owl.expressions import Class, Entity, NamedIndividual
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.signature import signature
from ontocarve.reasoning.el.descriptions import describe
from ontocarve.verification.checks import Check, Side
from ontocarve.verification.consequences import Consequences


def verify(
    source: Side,
    fragment: Side,
    names: Collection[Entity],
    guarantee: Guarantee,
    helpers: Mapping[Entity, Entity],
    progress: Progress = unreported,
) -> dict[str, Check]:
    """`helpers` gives the source's name that each helper stands for."""
    progress(0, "soundness")
    axioms = fragment.stored.axioms()
    with source.reasoner.share_of_time(0.5):
        checks = {"soundness": _soundness(source, axioms, helpers)}
    subjects = None
    with source.reasoner.share_of_time(0.5):
        if guarantee.level == "definitions":
            checks["definitions"] = fragment.check(_definitions(source, names))
            subjects, names = set(names), {*names, *signature(axioms)}
        elif guarantee.depth is not None:
            # An individual that the fragment lacks counts as a loss only if the `instances` check finds one.
            present = [
                name
                for name in names
                if not isinstance(name, NamedIndividual) or fragment.stored.find(name) is not None
            ]
            checks["nested"] = fragment.check(described(source, present, guarantee.depth))
    promised = guarantee.checks if guarantee.is_by_el else None
    consequences = Consequences(source, fragment, names, subjects, promised)
    return checks | consequences.check_all(within(progress, 0.4, 1))


def described(source: Side, names: Collection[Entity], depth: int) -> list[LogicalAxiom]:
    """The consequences that the guarantee `depth-exact` promises."""
    stored = source.stored
    stated, derived = describe(source.classification, stored.find_all(names), depth)
    return [*stored.axioms(stated), *(axiom for axiom in derived if isinstance(axiom, LogicalAxiom))]


def _definitions(source: Side, focus: Collection[Entity]) -> list[LogicalAxiom]:
    """The axioms that give a focus class a superclass or an equivalent."""
    stored, classes = source.stored, {name for name in focus if isinstance(name, Class)}
    return [
        axiom
        for axiom in stored.axioms(stored.axioms_with(stored.find_all(classes)))
        if (isinstance(axiom, SubClassOf) and axiom.sub in classes)
        or (isinstance(axiom, EquivalentClasses) and not classes.isdisjoint(axiom.operands))
    ]


def _soundness(source: Side, axioms: list[LogicalAxiom], helpers: Mapping[Entity, Entity]) -> Check:
    written = {with_helpers(axiom, helpers): axiom for axiom in axioms}
    check = source.check(written)
    refuted, undetermined = (
        [written[axiom] for axiom in each] for each in (check.refuted, check.undetermined)
    )
    return replace(check, refuted=refuted, undetermined=undetermined)
