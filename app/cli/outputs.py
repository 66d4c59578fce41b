"""Where a fragment is written, and what is said about it."""

import sys
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ontocarve.cli import options
from ontocarve.cli.sources import Source
from ontocarve.cli.terminal import counted, identifier, note, note_unresolved, print_json, say, titled
from ontocarve.cli.topics import Topic
from ontocarve.formats.rdf.xml_entities import with_xml_entities
from ontocarve.formats.writing import FORMATS
from ontocarve.library.files import format_of, replacing
from ontocarve.owl.errors import InputError
from ontocarve.store.files import require_folder_of

if TYPE_CHECKING:
    from ontocarve import Fragment


result_option = partial(typer.Option, rich_help_panel="The result")


@dataclass
class Output:
    output: Annotated[
        list[Path] | None,
        result_option(
            "--output", "-o", dir_okay=False, help="May be repeated.", show_default="standard output"
        ),
    ] = None
    format: Annotated[
        str | None, result_option(help=f"One of: {', '.join(FORMATS)}.", show_default="the output's suffix")
    ] = None
    output_iri: Annotated[str | None, result_option("--output-iri", "-O", help="Its ontology IRI.")] = None
    version_iri: Annotated[str | None, result_option(help="Its version IRI.")] = None
    cite_sources: Annotated[
        bool | None,
        result_option(
            help="Name the sources' versions in its header.", show_default="with several, or --version-iri"
        ),
    ] = None
    xml_entities: Annotated[
        bool, result_option("--xml-entities", "-x", help="Shorten the IRIs of RDF/XML.")
    ] = False
    annotation_properties: Annotated[
        list[str] | None,
        options.term_option(
            "--annotation-property", help="Keep only annotations with this property.", panel="The result"
        ),
    ] = None
    languages: Annotated[
        list[str] | None,
        result_option("--language", help="Keep only text in this language, and untagged text."),
    ] = None
    show: Annotated[
        bool, result_option("--show", help="Print its logical axioms, in Manchester syntax with labels.")
    ] = False
    as_json: options.AsJson = False

    def __post_init__(self) -> None:
        """Checks the options before any work is done. A target of None is standard output."""
        targets = [None if str(path) == "-" else path for path in self.output or ()]
        targets = targets or [None] * (not self.show)
        if self.show and (self.as_json or None in targets):
            raise InputError(
                "usage", "--show takes standard output, so it goes without --json and `--output -`."
            )
        if self.as_json and None in targets:
            raise InputError("usage", "--json takes standard output, so give --output a file.")
        for path in filter(None, targets):
            require_folder_of(path)
        self._formats = {path: format_of(path, self.format) for path in targets}

    def request(self, topic: Topic, source: Source) -> dict[str, Any]:
        properties = topic.named(self.annotation_properties)
        return options.given(
            output_iri=self.output_iri,
            version_iri=self.version_iri,
            cite_sources=self.cite_sources,
            prefixes=topic.added_prefixes or None,
            annotation_properties=properties,
            languages=self.languages,
            terms_from=[source.open_alone(file) for file in topic.terms_from or ()],
        )

    def write(self, fragment: "Fragment", source: Source) -> None:
        for path, format in self._formats.items():
            is_shortened = self.xml_entities and format == "owl"
            if path and (path.is_file() or not path.exists()) and not is_shortened:
                fragment.save(path, format)
                if Path(f"{path}.left-out.ofn").exists():
                    fragment = _as_written(fragment, format)
                continue
            with replacing(path) if path else nullcontext(sys.stdout.buffer) as out:
                whole = BytesIO()
                count = fragment.write(whole if is_shortened else out, format)
                if is_shortened:
                    out.write(with_xml_entities(whole.getvalue()))
            if count:
                lost = f"{format} cannot hold {count:,} of the axioms."
                raise InputError("inexact", f"{lost} Choose another --format, or give --output a file.")
        if self.show:
            for axiom in fragment.axioms(limit=fragment.counts.logical_axioms):
                say(axiom.manchester)
        if self.as_json:
            return print_json(
                fragment, {"id", "ontology"}, **{} if source.is_local else {"fragment": fragment.id}
            )
        note_unresolved(fragment.unresolved)
        for each in fragment.deprecated:
            successors = ", ".join(map(identifier, each.replaced_by or each.consider))
            if not any(text.startswith(f"{titled(each.term)} was merged") for text in fragment.warnings):
                note(f"Warning: {each.term} is deprecated{successors and f'; see {successors}'}.")
        counts = {
            "signature": len(fragment.signature),
            **vars(fragment.counts),
            "supporting classes": len(fragment.supporting),
            "helpers": len(fragment.helpers),
        }
        note(f"{counted(counts).capitalize()}.")
        if fragment.oversized:
            note(fragment.oversized.summary)
        return note(f"Guarantee: {fragment.guarantee}. {fragment.preserves}")


def _as_written(fragment: "Fragment", format: str) -> "Fragment":
    """The fragment with the weaker guarantee that holds for its file in that format."""
    from ontocarve.extraction.guarantee import Guarantee
    from ontocarve.formats.functional import parse
    from ontocarve.owl.axioms import LogicalAxiom

    rest = BytesIO()
    fragment.write(rest, format, left_out=True)
    count = sum(isinstance(axiom, LogicalAxiom) for axiom in parse(rest.getvalue().decode()).axioms)
    if not count:
        return fragment
    sound = Guarantee("approximate", missing_imports=tuple(fragment.missing_imports))
    guarantee = sound.written_as(FORMATS[format].title, count)
    weaker = {"guarantee": guarantee.word, "preserves": guarantee.preserves}
    return fragment.model_copy(update=weaker | {"exact": False, "hierarchy_certified": False})
