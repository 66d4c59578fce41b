"""What a fragment preserves. The guarantee's word and its sentence are both derived here."""

from collections.abc import Mapping
from typing import Literal, TypedDict, cast

import msgspec
from msgspec.structs import replace

from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.vocabulary import STANDARD_PREFIXES

Level = Literal[
    "model-exact", "consequence-exact", "depth-exact", "definitions", "relations", "hierarchy", "approximate"
]
Word = Literal[Level, "root-exact", "root-depth-exact", "root-definitions"]

_WITHOUT_IMPORTS: dict[Level, Word] = {
    "model-exact": "root-exact",
    "consequence-exact": "root-exact",
    "depth-exact": "root-depth-exact",
    "definitions": "root-definitions",
}
_MOST_NAMED = 5


class Guarantee(msgspec.Struct, frozen=True, omit_defaults=True):
    level: Level
    """What the method achieved on the axioms that it was given. Show `word`, which may be weaker."""
    logic: str | None = None
    """The logic whose class inclusions are kept, if `consequence-exact` does not mean all of OWL 2."""
    depth: int | None = None
    hierarchy_certified: bool = False
    """Every subsumption and instance over the signature is known to survive, whatever the level."""
    helpers: int = 0
    timed_out: bool = False
    root_only: bool = False
    """The source's imports were left out on request."""
    missing_imports: tuple[str, ...] = ()
    losses: tuple[str, ...] = ()
    """Whatever took logical axioms out afterwards: an option, excluded terms, a syntax."""

    def on(self, source: StoredOntology, root_only: bool = False) -> "Guarantee":
        """The same, for a method that ran on this source."""
        rooted = root_only and len(source.documents) > source.root_count
        losses = tuple(dict.fromkeys(source.losses + self.losses))
        return replace(self, root_only=rooted, missing_imports=missing_imports(source), losses=losses)

    def despite(self, *losses: str) -> "Guarantee":
        return replace(self, losses=self.losses + losses)

    def written_as(self, syntax: str, left_out: int) -> "Guarantee":
        """That of a file whose syntax could not hold `left_out` of the logical axioms."""
        return self.despite(f"the {left_out:,} axioms that {syntax} cannot hold") if left_out else self

    @property
    def word(self) -> Word:
        if self.losses:
            return "approximate"
        if self.root_only or self.missing_imports:
            return _WITHOUT_IMPORTS.get(self.level, self.level)
        return self.level

    @property
    def is_exact(self) -> bool:
        """Every consequence of the whole source over the signature, with no helper and no time-out."""
        return self.word in ("model-exact", "consequence-exact") and not (self.helpers or self.timed_out)

    @property
    def preserves(self) -> str:
        sentences = [self._promise()]
        if self.missing_imports:
            more = len(self.missing_imports) - _MOST_NAMED
            named = ", ".join(self.missing_imports[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
            sentences.append(f"These imports are missing: {named}.")
        if self.helpers:
            sentences.append(f"It needs helper names outside the signature: {self.helpers:,}.")
        if self.timed_out:
            sentences.append("The time limit cut the work short.")
        return " ".join(sentences)

    @property
    def checks(self) -> frozenset[str]:
        """The checks of a verification that it must pass."""
        level = "approximate" if self.losses or self.root_only else self.level
        inclusions = {"hierarchy", "disjointness", "existentials"}
        kinds = {
            "model-exact": inclusions | {"instances"},
            "consequence-exact": inclusions if self.logic else inclusions | {"instances"},
            "depth-exact": inclusions | {"instances", "nested"},
            "definitions": {"hierarchy", "existentials", "definitions"},
            "relations": {"hierarchy", "existentials"},
        }.get(level, set())
        if self.hierarchy_certified and not self.losses:
            kinds |= {"hierarchy", "instances"}
        return frozenset({"soundness", *kinds})

    @property
    def is_by_el(self) -> bool:
        """Whether it promises what the EL rules derive, rather than all that follows."""
        return self.level in ("depth-exact", "definitions", "relations")

    def fields(self) -> "GuaranteeFields":
        """The guarantee as fields of a fragment's result."""
        return GuaranteeFields(
            guarantee=self.word,
            preserves=self.preserves,
            logic=self.logic,
            depth=self.depth,
            hierarchy_certified="instances" in self.checks
            and (self.hierarchy_certified or not self.is_by_el),
            timed_out=self.timed_out,
            missing_imports=list(self.missing_imports),
            rests_on=msgspec.to_builtins(self),
        )

    @classmethod
    def of_result(cls, result: Mapping[str, object]) -> "Guarantee":
        """Reads `fields` back. Release 0.1.0 stored the word and its details, but no `rests_on`."""
        if "rests_on" in result:
            return msgspec.convert(result["rests_on"], cls)
        rooted = result["guarantee"] == "root-exact"
        return cls(
            "consequence-exact" if rooted else cast(Level, result["guarantee"]),
            logic=cast(str | None, result.get("logic")),
            hierarchy_certified=bool(result.get("hierarchy_certified")),
            timed_out=bool(result.get("timed_out")),
            root_only=rooted,
        )

    def _promise(self) -> str:
        source = "the source"
        if self.root_only or self.missing_imports:
            source = "the root document alone" if self.root_only else "the documents that were found"
        if self.losses:
            return f"All of it follows from {source}, but {' and '.join(self.losses)} may lose entailments."
        entailments = f"class inclusion in {self.logic}" if self.logic else "entailment"
        return {
            "model-exact": f"The models of {source}, restricted to the signature, and so every consequence "
            "over it.",
            "consequence-exact": f"Every {entailments} of {source} over the signature.",
            "depth-exact": f"Each A ⊑ C over the signature that the EL rules derive from {source}, where C "
            f"nests ∃ at most {self.depth} deep. An inclusion with a complex left side may be lost.",
            "definitions": f"The definitions that the focus classes have in {source}, the inferred hierarchy "
            "of all its classes, and each A ⊑ ∃r.B from a focus class that the EL rules derive.",
            "relations": f"Each A ⊑ B and A ⊑ ∃r.B over the signature that the EL rules derive from "
            f"{source}.",
            "hierarchy": f"Only told subsumptions of {source}, along the chosen paths.",
            "approximate": f"All of it follows from {source}, but some consequences may be missing.",
        }[self.level]


class GuaranteeFields(TypedDict):
    guarantee: Word
    preserves: str
    logic: str | None
    depth: int | None
    hierarchy_certified: bool
    timed_out: bool
    missing_imports: list[str]
    rests_on: Mapping[str, object]


def missing_imports(source: StoredOntology) -> tuple[str, ...]:
    """The imports that no document provides. A catalog may have supplied one under another IRI."""
    built_in = {namespace.removesuffix("#") for namespace in STANDARD_PREFIXES.values()}
    asked = {iri.removesuffix("#"): iri for document in source.documents for iri in document.imports}
    names = [{iri.removesuffix("#") for iri in (d.iri, d.version_iri) if iri} for d in source.documents]
    unanswered = asked.keys() - built_in.union(*names)
    renamed = sum(own.isdisjoint(asked) for own in names[source.root_count :])
    return tuple(sorted(asked[key] for key in unanswered)) if len(unanswered) > renamed else ()
