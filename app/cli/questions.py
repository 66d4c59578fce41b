"""The commands that load an ontology and ask about it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ontocarve import operations
from ontocarve.cli import options
from ontocarve.cli.options import AsJson, Catalog, IgnoreMissingImports, Input, Token, Uploaded, Url, given
from ontocarve.cli.sources import Source
from ontocarve.cli.terminal import counted, identifier, note, print_json, print_table, say
from ontocarve.selection.methods import DEFAULT_METHOD, Method

if TYPE_CHECKING:
    from ontocarve.operations.results import Page

commands = typer.Typer()

_SUFFIXES = re.compile(r"(?<=.)\.[a-z]\w*(\.gz|\.zip)?$", re.IGNORECASE)

Limit = Annotated[int, typer.Option(min=0, help="How many to show.")]
Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", help="class, individual, object_property, data_property… May be repeated."),
]


@commands.command()
def upload(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Plain, gzipped or zipped.")],
    name: Annotated[str | None, typer.Option(show_default="the file's name, without its suffix")] = None,
    embed: Annotated[str, typer.Option(help="true, false or a model. Only ranking needs it.")] = "true",
    url: Url = None,
    token: Token = None,
    catalog: Catalog = None,
    ignore_missing_imports: IgnoreMissingImports = False,
    as_json: AsJson = False,
) -> None:
    """Send an ontology to a service, and wait until it is ready."""
    source = Source(None, file, options.service_url(url), token, catalog, ignore_missing_imports)
    ontology = source.open(name or _SUFFIXES.sub("", file.name), embed)
    if as_json:
        return print_json(ontology.model_dump(mode="json"))
    return say(f"{ontology.name} ({ontology.id}) is ready. {counted(vars(ontology.counts)).capitalize()}.")


@commands.command()
def search(
    words: Annotated[list[str], typer.Argument(help="The starts of words in a label, synonym or CURIE.")],
    kinds: Kinds = None,
    limit: Limit = 20,
    input: Input = None,
    ontology: Uploaded = None,
    url: Url = None,
    token: Token = None,
    catalog: Catalog = None,
    ignore_missing_imports: IgnoreMissingImports = False,
    as_json: AsJson = False,
) -> None:
    """Find terms by name."""
    source = options.source(ontology, input, url, token, catalog, ignore_missing_imports)
    page = source.open().search(" ".join(words), **given(kind=kinds, limit=limit))
    if as_json:
        return print_json(page.model_dump(mode="json"))
    rows = ((identifier(t), t.label, "deprecated " * t.deprecated + t.kind, t.matched) for t in page)
    print_table(("term", "label", "kind", "matched"), rows)
    return _note_rest(page)


@commands.command()
def rank(
    seeds: options.Seeds = None,
    seed_files: options.SeedFiles = None,
    phrases: options.Phrases = None,
    accept: options.Accept = None,
    reject: options.Reject = None,
    part_whole: options.PartWhole = None,
    branch: Annotated[list[str] | None, options.term_option(help="Rank only what is below it.")] = None,
    relation: Annotated[list[str] | None, options.term_option(help="Go down by this property too.")] = None,
    method: Annotated[Method, typer.Option(help="nn-rank is the paper's.")] = DEFAULT_METHOD,
    kinds: Kinds = None,
    limit: Limit = 20,
    force: options.Force = False,
    input: Input = None,
    ontology: Uploaded = None,
    url: Url = None,
    token: Token = None,
    catalog: Catalog = None,
    ignore_missing_imports: IgnoreMissingImports = False,
    as_json: AsJson = False,
) -> None:
    """List terms by their relevance to some seeds."""
    request = given(seeds=options.listed(seeds, seed_files), phrases=phrases)
    if not request:
        raise typer.BadParameter("name at least one.", param_hint="--seed")
    source = options.source(ontology, input, url, token, catalog, ignore_missing_imports)
    request |= given(
        accepted=accept, rejected=reject, part_whole=part_whole, branches=branch, relations=relation
    )
    page = source.open().rank(**request, **given(kinds=kinds), method=method, limit=limit, force=force)
    if as_json:
        return print_json(page.model_dump(mode="json"))
    rows = (
        (
            identifier(t),
            t.label,
            t.relevance,
            t.distance,
            str(t.nearest_seed or ""),
            t.reason.summary if t.reason else None,
        )
        for t in page
    )
    print_table(("term", "label", "relevance", "distance", "nearest seed", "reason"), rows)
    if (accept or reject) and page.unfound is not None:
        note(f"About {page.unfound:,} more terms belong to the topic.")
    for term in page.unresolved:
        note(f"Warning: went on without {term}.")
    return _note_rest(page)


@commands.command()
def distance(
    a: Annotated[str, typer.Argument(help="An individual, a class or a Manchester expression.")],
    b: Annotated[str | None, typer.Argument(help="Another. Without it, the first one's neighbours.")] = None,
    measure: Annotated[str, typer.Option(help="minkowski, evidence or pignistic.")] = "minkowski",
    p: Annotated[float, typer.Option("--p", help="Minkowski's exponent.")] = 1,
    weights: Annotated[str, typer.Option(help="uniform, entropy or extension.")] = "uniform",
    linkage: Annotated[str, typer.Option(help="For concepts: medoid, nearest or farthest.")] = "medoid",
    committee: Annotated[str | None, typer.Option(help="Its id.", show_default="all named classes")] = None,
    unique_names: Annotated[bool, typer.Option("--unique-names", help="Tell any two apart.")] = False,
    limit: Annotated[int, typer.Option(min=0, help="How many neighbours to show.")] = 20,
    input: Input = None,
    ontology: Uploaded = None,
    url: Url = None,
    token: Token = None,
    catalog: Catalog = None,
    ignore_missing_imports: IgnoreMissingImports = False,
    as_json: AsJson = False,
) -> None:
    """Compare two individuals or concepts feature by feature, or list one's neighbours."""
    request = given(
        measure=measure, p=p, weights=weights, linkage=linkage, committee=committee, unique_names=unique_names
    )
    opened = options.source(ontology, input, url, token, catalog, ignore_missing_imports).open()
    answer = opened.neighbors(a, limit=limit, **request) if b is None else opened.distance(a, b, **request)
    if as_json:
        return print_json(answer.model_dump(mode="json"))
    for warning in answer.warnings:
        note(f"Warning: {warning}")
    if isinstance(answer, operations.distances.Neighbors):
        print_table(("term", "label", "distance"), ((identifier(t), t.label, t.distance) for t in answer))
        return _note_rest(answer)
    say(f"{answer.distance:.6g}")
    features = ((each.expression, each.a, each.b, each.delta) for each in answer.features)
    return print_table(("feature", str(answer.a.individual), str(answer.b.individual), "delta"), features)


def _note_rest(page: "Page[Any]") -> None:
    if not page.total:
        note("Nothing was found.")
    elif len(page) < page.total:
        note(f"{len(page):,} of {page.total:,}. --limit shows more.")
