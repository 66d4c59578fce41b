"""The commands that write a fragment. Their flags are those of `robot extract`, where it has them."""

import atexit
import gc
import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ontocarve.cli import options
from ontocarve.cli.options import AsJson, Catalog, IgnoreMissingImports, Input, Token, Uploaded, Url, given
from ontocarve.cli.outputs import planned
from ontocarve.cli.robot import Prefixes, WithSwitches, read_sources
from ontocarve.owl.errors import InputError

commands = typer.Typer()

Names = list[str] | None
Files = list[Path] | None

_signature_term = partial(options.term_option, panel="The signature")
_signature_file = partial(options.file_option, panel="The signature")
_mireot_term = partial(options.term_option, panel="MIREOT")
_mireot_file = partial(options.file_option, panel="MIREOT", help="A term file of those.")


def _signature(*flags: str, help: str, **settings: Any) -> Any:
    return typer.Option(*flags, help=help, rich_help_panel="The signature", **settings)


def _result(*flags: str, help: str, **settings: Any) -> Any:
    return typer.Option(*flags, help=help, rich_help_panel="The result", **settings)


def _choice(*flags: str, help: str) -> Any:
    return typer.Option(*flags, help=help, case_sensitive=False)


Terms = Annotated[Names, _signature_term("--term", "-t", help="An IRI, CURIE or label.")]
TermFiles = Annotated[Files, _signature_file("--term-file", "-T", help="A term a line, or a table.")]
Column = Annotated[str | None, _signature(help="The header or number of a table's column of terms.")]
Prefix = Annotated[Names, _signature("--prefix", "-p", help='As in "ex: http://example.org/".')]
Properties = Annotated[
    Literal["none", "connecting", "all"] | None,
    _signature(help="Which properties join it.", show_default="none; with seeds, connecting"),
]
Outputs = Annotated[
    Files, _result("--output", "-o", dir_okay=False, help="May be repeated.", show_default="standard output")
]
Format = Annotated[
    str | None,
    _result(help="ofn, owl, ttl, owx, omn, obo, json, jsonld or nt.", show_default="the output's suffix"),
]
OutputIri = Annotated[str | None, _result("--output-iri", "-O", help="Its ontology IRI.")]
CopyAnnotations = Annotated[
    bool, _result("--copy-ontology-annotations", "-c", help="Keep the source's own annotations.")
]
AnnotateWithSource = Annotated[
    bool, _result("--annotate-with-source", "-a", help="Give each term an rdfs:isDefinedBy.")
]
Sources = Annotated[
    Path | None, options.file_option("--sources", "-s", help="Terms and their sources.", panel="The result")
]
AnnotationProperties = Annotated[
    Names, options.term_option("--annotation-property", help="Keep only these.", panel="The result")
]
Languages = Annotated[Names, _result("--language", help="Keep only these, and untagged text.")]


@commands.command(cls=WithSwitches)
def extract(
    method: Annotated[
        Literal["star", "bot", "top", "mireot", "subset"], _choice("--method", "-m", help="In any case.")
    ] = "star",
    individuals: Annotated[
        Literal["include", "minimal", "definitions", "exclude"],
        _choice("--individuals", "-n", help="Which assertions to keep."),
    ] = "include",
    imports: Annotated[
        Literal["include", "exclude"], _choice("--imports", "-M", help="Whether imported axioms count.")
    ] = "include",
    intermediates: Annotated[
        Literal["all", "minimal", "none"], _choice("--intermediates", "-N", help="Classes between the terms.")
    ] = "all",
    input: Input = None,
    ontology: Uploaded = None,
    url: Url = None,
    token: Token = None,
    catalog: Catalog = None,
    ignore_missing_imports: IgnoreMissingImports = False,
    terms: Terms = None,
    term_files: TermFiles = None,
    column: Column = None,
    prefix: Prefix = None,
    properties: Properties = None,
    force: options.Force = False,
    seeds: options.Seeds = None,
    seed_files: options.SeedFiles = None,
    threshold: options.Threshold = None,
    size: options.Size = None,
    lower: Annotated[Names, _mireot_term("--lower-term", "-l", help="Take its ancestors.")] = None,
    lower_files: Annotated[Files, _mireot_file("--lower-terms", "-L")] = None,
    upper: Annotated[Names, _mireot_term("--upper-term", "-u", help="Ancestors stop here.")] = None,
    upper_files: Annotated[Files, _mireot_file("--upper-terms", "-U")] = None,
    branch: Annotated[Names, _mireot_term("--branch-from-term", "-b", help="Take its descendants.")] = None,
    branch_files: Annotated[Files, _mireot_file("--branch-from-terms", "-B")] = None,
    output: Outputs = None,
    format: Format = None,
    output_iri: OutputIri = None,
    copy_ontology_annotations: CopyAnnotations = False,
    annotate_with_source: AnnotateWithSource = False,
    sources: Sources = None,
    annotation_properties: AnnotationProperties = None,
    languages: Languages = None,
    as_json: AsJson = False,
) -> None:
    """Extract a module: the source's own axioms that bear on some terms."""
    # An import that is excluded anyway need not be found.
    ignore_missing_imports |= imports == "exclude"
    source = options.source(ontology, input, url, token, catalog, ignore_missing_imports)
    outputs, prefixes = planned(output, format, as_json), Prefixes(prefix)
    named = _reader(prefixes, column)
    if (lower or lower_files) and method != "mireot":
        raise InputError("usage", "Lower terms need --method MIREOT.")
    request = _selection(named(seeds, seed_files), threshold, size) | given(
        type=method,
        individuals=individuals,
        imports=imports,
        intermediates=intermediates,
        terms=named(terms, term_files) + named(lower, lower_files),
        upper=named(upper, upper_files),
        branch_from=named(branch, branch_files),
        properties=properties,
        force=force,
        output_iri=output_iri,
        copy_ontology_annotations=copy_ontology_annotations,
        annotate_with_source=annotate_with_source,
        sources=sources and {prefixes.expand(term): iri for term, iri in read_sources(sources).items()},
        annotation_properties=named(annotation_properties, None),
        languages=languages,
    )
    _require_terms(request, "terms", "seeds", "branch_from", "upper")
    if not source.url and "seeds" not in request:
        _shorten_start_and_exit()
    outputs.deliver(source.open().module(**request), is_stored=bool(source.url))


@commands.command(cls=WithSwitches)
def interpolate(
    helpers: Annotated[
        Literal["allow", "forbid"] | None, _choice(help="Whether it may use new names in order to be exact.")
    ] = None,
    time_limit: Annotated[float | None, typer.Option(help="Seconds for forgetting.")] = None,
    exact: Annotated[
        bool,
        typer.Option("--exact", help="Write nothing unless it is exact, with no helper and no time-out."),
    ] = False,
    input: Input = None,
    ontology: Uploaded = None,
    url: Url = None,
    token: Token = None,
    catalog: Catalog = None,
    ignore_missing_imports: IgnoreMissingImports = False,
    terms: Terms = None,
    term_files: TermFiles = None,
    forget: Annotated[Names, _signature_term("--forget", help="Or keep all but this.")] = None,
    forget_files: Annotated[Files, _signature_file("--forget-file", help="A term file of those.")] = None,
    column: Column = None,
    prefix: Prefix = None,
    properties: Properties = None,
    force: options.Force = False,
    seeds: options.Seeds = None,
    seed_files: options.SeedFiles = None,
    threshold: options.Threshold = None,
    size: options.Size = None,
    output: Outputs = None,
    format: Format = None,
    output_iri: OutputIri = None,
    annotation_properties: AnnotationProperties = None,
    languages: Languages = None,
    as_json: AsJson = False,
) -> None:
    """Compute a uniform interpolant: what follows about some terms, in those terms alone."""
    source = options.source(ontology, input, url, token, catalog, ignore_missing_imports)
    outputs, named = planned(output, format, as_json), _reader(Prefixes(prefix), column)
    request = _selection(named(seeds, seed_files), threshold, size) | given(
        helpers=helpers or ("forbid" if exact else None),
        time_limit=time_limit,
        terms=named(terms, term_files),
        forget=named(forget, forget_files),
        properties=properties,
        force=force,
        output_iri=output_iri,
        annotation_properties=named(annotation_properties, None),
        languages=languages,
    )
    _require_terms(request, "terms", "seeds", "forget")
    fragment = source.open().interpolant(**request)
    if exact and not fragment.exact:
        raise InputError("inexact", f"The result is not exact, and was not written. {fragment.preserves}")
    outputs.deliver(fragment, is_stored=bool(source.url))


def _shorten_start_and_exit() -> None:
    """Spares a process that lasts a second the set-up and tidying that would take a third of it."""
    gc.disable()
    atexit.register(gc.freeze)
    os.environ.update(OPENBLAS_NUM_THREADS="1", PYDANTIC_DISABLE_PLUGINS="__all__")


def _reader(prefixes: Prefixes, column: str | None) -> Callable[[Names, Files], list[str]]:
    return lambda terms, files: list(map(prefixes.expand, options.listed(terms, files, column)))


def _selection(seeds: list[str], threshold: float | None, size: str | None) -> dict[str, Any]:
    cut = given(threshold=threshold, size=size and size.lower())
    if cut and not seeds:
        raise InputError("usage", "--threshold and --size cut a ranking, so they need a --seed.")
    return given(seeds=seeds) | cut


def _require_terms(request: Mapping[str, object], *fields: str) -> None:
    if not request["force"] and request.keys().isdisjoint(fields):
        raise InputError("usage", "No term was named. Give --term, --seed or a --term-file that holds some.")
