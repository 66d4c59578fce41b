"""What a caller may ask of an extraction. The names and meanings are ROBOT's where it has them."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ontocarve.extraction.locality import ModuleType

IRI_PATTERN = r'^[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20\x7f<>"{}|^`\\]+$'
LANGUAGE_PATTERN = r"^[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*$"
Iri = Annotated[str, Field(max_length=2000, pattern=IRI_PATTERN)]
Language = Annotated[str, Field(pattern=LANGUAGE_PATTERN)]
Properties = Literal["none", "connecting", "all"]


class Presentation(BaseModel, defer_build=True):
    """What a fragment says besides its logic."""

    annotation_properties: list[str] | None = Field(
        default=None, description="Keep only annotations with these properties. By default, all."
    )
    languages: list[Language] | None = Field(
        default=None,
        description="Keep only untagged text and these languages; `en` covers `en-GB`. By default, all.",
    )
    annotate_with_source: bool = Field(default=False, description="Give each term an rdfs:isDefinedBy.")
    sources: dict[str, Iri] = Field(
        default={}, description="A term's rdfs:isDefinedBy, where its IRI does not tell."
    )
    copy_ontology_annotations: bool = False
    output_iri: Iri | None = Field(
        default=None, description="The fragment's ontology IRI. By default, the source's."
    )
    version_iri: Iri | None = None
    cite_sources: bool | None = Field(
        default=None,
        description="Name each source's version in the header, with dc:source. By default, if there are "
        "several or the fragment has a `version_iri`.",
    )
    prefixes: dict[str, Iri] = Field(default={}, description="More prefixes for the file to declare.")


class ModuleOptions(Presentation):
    type: Literal["star", "bot", "top", "mireot", "subset"] = "star"
    upper: list[str] = Field(default=[], description="For MIREOT: the ancestors of `terms` stop at these.")
    branch_from: list[str] = Field(
        default=[], description="For MIREOT: take these with all their descendants."
    )
    individuals: Literal["include", "minimal", "definitions", "exclude"] = Field(
        default="include",
        description="Which assertions to keep: all that are not local, those on members of the module's "
        "classes, those on individuals in its classes' definitions, or none. "
        "For SKOS concepts the default is `minimal`.",
    )
    imports: Literal["include", "exclude"] = Field(
        default="include", description="`exclude` uses the root document alone."
    )
    intermediates: Literal["all", "minimal", "none"] = Field(
        default="all",
        description="`minimal` drops classes with a single subclass; `none` all that the terms do not use.",
    )

    @property
    def locality(self) -> ModuleType | None:
        return None if self.type == "mireot" or self.type == "subset" else self.type

    @property
    def trims(self) -> list[str]:
        """The options that leave part of a module out."""
        chosen = {"individuals": self.individuals, "intermediates": self.intermediates}
        return [f"{name}: {value}" for name, value in chosen.items() if value not in ("include", "all")]
