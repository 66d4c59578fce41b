"""The commands that load an ontology and ask about it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ontocarve import operations
from ontocarve.cli import options
from ontocarve.cli.groups import grouped
from ontocarve.cli.options import AsJson, given
from ontocarve.cli.sources import Sending, Source
from ontocarve.cli.terminal import counted, identifier, note, print_json, print_table, say
from ontocarve.cli.topics import Seeding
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
@grouped
def upload(
    source: Sending,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Plain, gzipped or zipped.")],
    name: Annotated[str | None, typer.Option(show_default="the file's name, without its suffix")] = None,
    embed: Annotated[str, typer.Option(help="true, false or a model. Only ranking needs it.")] = "true",
    as_json: AsJson = False,
) -> None:
    """Send an ontology to a service, and wait until it is ready."""
    ontology = source.upload(file, name or _SUFFIXES.sub("", file.name), embed)
    if as_json:
        return print_json(ontology.model_dump(mode="json"))
    return say(f"{ontology.name} ({ontology.id}) is ready. {counted(vars(ontology.counts)).capitalize()}.")


@commands.command()
@grouped
def search(
    source: Source,
    words: Annotated[list[str], typer.Argument(help="The starts of words in a label, synonym or CURIE.")],
    kinds: Kinds = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """Find terms by name."""
    page = source.open().search(" ".join(words), **given(kind=kinds, limit=limit))
    if as_json:
        return print_json(page.model_dump(mode="json"))
    rows = ((identifier(t), t.label, "deprecated " * t.deprecated + t.kind, t.matched) for t in page)
    print_table(("term", "label", "kind", "matched"), rows)
    return _note_rest(page)


@commands.command()
@grouped
def rank(
    source: Source,
    seeding: Seeding,
    branch: Annotated[list[str] | None, options.term_option(help="Rank only what is below it.")] = None,
    relation: Annotated[list[str] | None, options.term_option(help="Go down by this property too.")] = None,
    method: Annotated[Method, typer.Option(help="nn-rank is the paper's.")] = DEFAULT_METHOD,
    kinds: Kinds = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """List terms by their relevance to some seeds."""
    if not (request := seeding.ranking()):
        raise typer.BadParameter("name at least one.", param_hint="--seed")
    request |= given(branches=branch, relations=relation, kinds=kinds)
    page = source.open().rank(**request, method=method, limit=limit, force=seeding.force)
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
    if (seeding.accept or seeding.reject) and page.unfound is not None:
        note(f"About {page.unfound:,} more terms belong to the topic.")
    for term in page.unresolved:
        note(f"Warning: went on without {term}.")
    return _note_rest(page)


@commands.command()
@grouped
def distance(
    source: Source,
    a: Annotated[str, typer.Argument(help="An individual, a class or a Manchester expression.")],
    b: Annotated[str | None, typer.Argument(help="Another. Without it, the first one's neighbours.")] = None,
    measure: Annotated[str, typer.Option(help="minkowski, evidence or pignistic.")] = "minkowski",
    p: Annotated[float, typer.Option("--p", help="Minkowski's exponent.")] = 1,
    weights: Annotated[str, typer.Option(help="uniform, entropy or extension.")] = "uniform",
    linkage: Annotated[str, typer.Option(help="For concepts: medoid, nearest or farthest.")] = "medoid",
    committee: Annotated[str | None, typer.Option(help="Its id.", show_default="all named classes")] = None,
    unique_names: Annotated[bool, typer.Option("--unique-names", help="Tell any two apart.")] = False,
    limit: Annotated[int, typer.Option(min=0, help="How many neighbours to show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Compare two individuals or concepts feature by feature, or list one's neighbours."""
    request = given(
        measure=measure, p=p, weights=weights, linkage=linkage, committee=committee, unique_names=unique_names
    )
    opened = source.open()
    answer = opened.neighbors(a, limit=limit, **request) if b is None else opened.distance(a, b, **request)
    if as_json:
        return print_json(answer.model_dump(mode="json"))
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
