"""The commands that write a fragment. Their flags are those of `robot extract`, where it has them."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from ontocarve.cli import options
from ontocarve.cli.options import Commands, given
from ontocarve.cli.outputs import Output, result_option
from ontocarve.cli.robot import WithSwitches, read_sources
from ontocarve.cli.sources import Source
from ontocarve.cli.terminal import print_json, print_table
from ontocarve.cli.topics import Files, Names, Topic, file_option, term_option
from ontocarve.owl.errors import InputError

commands = Commands()

_choice = partial(typer.Option, case_sensitive=False)
_mireot_term = partial(options.term_option, panel="MIREOT")
_mireot_file = partial(options.file_option, panel="MIREOT", help="A file of such terms.")

CopyAnnotations = Annotated[
    bool, result_option("--copy-ontology-annotations", "-c", help="Keep the source's own annotations.")
]
AnnotateWithSource = Annotated[
    bool, result_option("--annotate-with-source", "-a", help="Give each term an rdfs:isDefinedBy.")
]


@commands.command(cls=WithSwitches)
def carve(
    source: Source,
    topic: Topic,
    out: Output,
    copy_ontology_annotations: CopyAnnotations = False,
    annotate_with_source: AnnotateWithSource = False,
) -> None:
    """Carve a subontology: some terms with their definitions, and the few classes that those need."""
    subontology = source.open().carve(
        copy_ontology_annotations=copy_ontology_annotations,
        annotate_with_source=annotate_with_source,
        **topic.request([]) | out.request(topic, source),
    )
    out.write(subontology, source)


@commands.command(cls=WithSwitches)
def extract(
    source: Source,
    topic: Topic,
    out: Output,
    method: Annotated[
        Literal["star", "bot", "top", "mireot", "subset"],
        _choice("--method", "-m", help="The method, in any letter case."),
    ] = "star",
    individuals: Annotated[
        Literal["include", "minimal", "definitions", "exclude"] | None,
        _choice(
            "--individuals", "-n", help="Which assertions to keep.", show_default="include; for SKOS, minimal"
        ),
    ] = None,
    imports: Annotated[
        Literal["include", "exclude"], _choice("--imports", "-M", help="Whether imported axioms count.")
    ] = "include",
    intermediates: Annotated[
        Literal["all", "minimal", "none"],
        _choice("--intermediates", "-N", help="Which classes between the terms to keep."),
    ] = "all",
    lower: Annotated[
        Names, _mireot_term("--lower-term", "-l", help="A term whose ancestors are taken.")
    ] = None,
    lower_files: Annotated[Files, _mireot_file("--lower-terms", "-L")] = None,
    upper: Annotated[
        Names, _mireot_term("--upper-term", "-u", help="A term at which the ancestors stop.")
    ] = None,
    upper_files: Annotated[Files, _mireot_file("--upper-terms", "-U")] = None,
    branch: Annotated[
        Names, _mireot_term("--branch-from-term", "-b", help="A term whose descendants are taken.")
    ] = None,
    branch_files: Annotated[Files, _mireot_file("--branch-from-terms", "-B")] = None,
    copy_ontology_annotations: CopyAnnotations = False,
    annotate_with_source: AnnotateWithSource = False,
    sources: Annotated[
        Path | None,
        options.file_option("--sources", "-s", help="Terms and their sources.", panel="The result"),
    ] = None,
) -> None:
    """Extract a module: the source's own axioms that bear on some terms."""
    # An import that is excluded anyway need not be found.
    source.ignore_missing_imports |= imports == "exclude"
    if (lower or lower_files) and method != "mireot":
        raise InputError("usage", "Lower terms need --method MIREOT.")
    request = topic.request(
        topic.named(lower, lower_files),
        upper=topic.named(upper, upper_files),
        branch_from=topic.named(branch, branch_files),
    )
    table = read_sources(sources, topic.declared_prefixes) if sources else {}
    module = source.open().module(
        type=method,
        imports=imports,
        intermediates=intermediates,
        copy_ontology_annotations=copy_ontology_annotations,
        annotate_with_source=annotate_with_source,
        sources=dict(zip(topic.named(list(table)), table.values(), strict=True)),
        **request | out.request(topic, source) | options.given(individuals=individuals),
    )
    out.write(module, source)


@commands.command(cls=WithSwitches)
def sizes(source: Source, topic: Topic, as_json: options.AsJson = False) -> None:
    """Preview the sizes of a topic's subontology, interpolant and module."""
    found = source.open().sizes(**topic.request([]))
    if as_json:
        return print_json(found)
    kinds = {"subontology": found.subontology, "interpolant": found.interpolant, "module": found.module}
    rows = [(kind, str(each.classes), str(each.logical_axioms)) for kind, each in kinds.items() if each]
    return print_table(("result", "classes", "logical axioms"), rows)


@commands.command(cls=WithSwitches)
def interpolate(
    source: Source,
    topic: Topic,
    out: Output,
    helpers: Annotated[
        Literal["allow", "forbid"] | None, _choice(help="Whether it may use new names in order to be exact.")
    ] = None,
    depth: Annotated[int | None, typer.Option(help="How deep to nest, if it cannot be exact.")] = None,
    time_limit: Annotated[float | None, typer.Option(help="Seconds for forgetting.")] = None,
    exact: Annotated[
        bool,
        typer.Option("--exact", help="Write nothing unless it is exact, with no helper and no time-out."),
    ] = False,
    forget: Annotated[Names, term_option("--forget", help="Keep every term but this one.")] = None,
    forget_files: Annotated[Files, file_option("--forget-file", help="A file of such terms.")] = None,
) -> None:
    """Compute a uniform interpolant: what follows about some terms, in those terms alone."""
    request = topic.request([], forget=topic.named(forget, forget_files)) | out.request(topic, source)
    request |= given(helpers=helpers, depth=depth, time_limit=time_limit)
    fragment = source.open().interpolant(**request)
    if exact and not fragment.exact:
        raise InputError("inexact", f"The result is not exact, and was not written. {fragment.preserves}")
    out.write(fragment, source)
