"""The fields that say what to rank and where to cut. Kept light, since every fragment imports it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ontocarve.operations.requests import Fields, Id, TermList, exclusive
from ontocarve.selection.methods import DEFAULT_METHOD, Distance, Method

MOST_SEEDS = 10_000

Seeds = Annotated[TermList, Field(max_length=MOST_SEEDS)]
RankedKind = Literal["class", "object_property", "data_property", "individual"]
Phrase = Annotated[str, Field(pattern=r"\S", max_length=1000)]


class RankingFields(Fields):
    seeds: Seeds = Field(default=[])
    phrases: list[Phrase] = Field(
        default=[], max_length=100, description="Free text. Each stands for the few terms nearest to it."
    )
    accepted: Seeds = Field(
        default=[], description="Suggestions that were right. They are listed after the seeds."
    )
    rejected: Seeds = Field(
        default=[],
        description="Suggestions that were wrong. They are left out, and similar terms rank lower.",
    )
    embedding: Id | None = Field(default=None, description="By default, the upload's own.")
    method: Method = Field(default=DEFAULT_METHOD, description="`nn-rank` is the paper's.")
    distance: Distance = Field(default="cosine", description="Any other than `cosine` needs `nn-rank`.")
    depth: int = Field(default=1, ge=1, le=100, description="The rounds of `sig-ext`.")
    kinds: list[RankedKind] | None = Field(
        default=None, min_length=1, description="What to rank. By default, classes or else the seeds' kinds."
    )
    branches: TermList = Field(default=[], description="Rank only these terms and what is below them.")
    relations: TermList = Field(
        default=[], description="Object properties, such as `part of`, by which `branches` also goes down."
    )
    part_whole: TermList | None = Field(
        default=None, description="The properties from a part to its whole. By default they are found."
    )
    namespaces: list[Annotated[str, Field(min_length=1)]] = Field(
        default=[],
        max_length=100,
        description="Rank only these: a prefix, the start of an IRI, or an OBO namespace.",
    )

    @model_validator(mode="after")
    def _check_method(self) -> Self:
        if self.distance != "cosine" and self.method != "nn-rank":
            raise ValueError(f'the {self.distance} distance needs "method": "nn-rank"')
        if self.relations and not self.branches:
            raise ValueError(
                "`relations` needs `branches`. To name the part-whole properties, give `part_whole`"
            )
        return self

    @model_validator(mode="after")
    def _depth_is_used(self) -> Self:
        if self.depth != 1 and self.method != "sig-ext":
            raise ValueError('`depth` needs "method": "sig-ext"')
        return self


class SignatureFields(RankingFields):
    threshold: float | None = Field(
        default=None, ge=0, le=1, description="σ: take the terms of at least this relevance."
    )
    size: Annotated[int, Field(ge=0)] | Literal["auto"] | None = Field(
        default=None,
        description="How many terms, seeds included. `auto`, the default, estimates where the topic ends.",
    )
    include: TermList = Field(default=[], description="Added after the cut.")
    exclude: TermList = Field(default=[], description="Removed after the cut.")

    _one_cut = exclusive("threshold", "size")
