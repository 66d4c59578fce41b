"""Checks a fragment against its source: that it invents nothing, and what it has lost."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ontocarve.forgetting.opaque import renamed
from ontocarve.owl.axioms import LogicalAxiom
from ontocarve.owl.expressions import Entity
from ontocarve.owl.progress import Progress, unreported, within
from ontocarve.owl.signature import signature
from ontocarve.verification.checks import Check, Side
from ontocarve.verification.consequences import Consequences


def verify(
    source: Side,
    fragment: Side,
    names: Collection[Entity],
    helpers: Mapping[Entity, Entity],
    progress: Progress = unreported,
) -> dict[str, Check]:
    """`helpers` gives the source's name that each helper stands for."""
    progress(0, "soundness")
    with source.reasoner.share_of_time(0.5):
        soundness = _soundness(source, fragment.stored.axioms(), helpers)
    return {"soundness": soundness} | Consequences(source, fragment, names).check_all(
        within(progress, 0.4, 1)
    )


def promised(guarantee: str, is_module: bool, hierarchy_certified: bool) -> set[str]:
    """The checks that a fragment with this guarantee must pass."""
    inclusions = {"hierarchy", "disjointness", "existentials"}
    kinds = {"hierarchy", "instances"} if hierarchy_certified else set()
    if guarantee == "model-exact" or (is_module and guarantee == "consequence-exact"):
        kinds = inclusions | {"instances"}
    elif guarantee == "consequence-exact":
        kinds |= inclusions
    return kinds | {"soundness"}


def _soundness(source: Side, axioms: list[LogicalAxiom], helpers: Mapping[Entity, Entity]) -> Check:
    def meant(axiom: LogicalAxiom) -> LogicalAxiom:
        plain = not helpers or helpers.keys().isdisjoint(signature([axiom]))
        return axiom if plain else renamed(axiom, lambda entity: helpers.get(entity, entity))

    written = {meant(axiom): axiom for axiom in axioms}
    check = source.check(written)
    refuted, undetermined = (
        [written[axiom] for axiom in each] for each in (check.refuted, check.undetermined)
    )
    return replace(check, refuted=refuted, undetermined=undetermined)
