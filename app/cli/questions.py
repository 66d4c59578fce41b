"""The commands that load an ontology and ask about it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ontocarve import operations
from ontocarve.cli import options
from ontocarve.cli.options import AsJson, Commands, given
from ontocarve.cli.sources import Connection, Source
from ontocarve.cli.terminal import counted, identifier, note, note_unresolved, print_json, print_table, say
from ontocarve.cli.topics import SeedOptions
from ontocarve.selection.methods import DEFAULT_METHOD, Method

if TYPE_CHECKING:
    from ontocarve.library.ontology import Ontology
    from ontocarve.operations.results import Page

commands = Commands()

_SUFFIXES = re.compile(r"(?<=.)\.[a-z]\w*(\.gz|\.zip)?$", re.IGNORECASE)

Limit = Annotated[int, typer.Option(min=0, help="How many to show.")]
Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", help="class, individual, object_property, data_property… May be repeated."),
]


@commands.command()
def upload(
    source: Connection,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Plain, gzipped or zipped.")],
    name: Annotated[str | None, typer.Option(show_default="the file's name, without its suffix")] = None,
    embed: Annotated[str, typer.Option(help="true, false or a model. Only ranking needs it.")] = "true",
    as_json: AsJson = False,
) -> None:
    """Send an ontology to a service, and wait until it is ready."""
    ontology = source.upload(file, name or _SUFFIXES.sub("", file.name), embed)
    if as_json:
        return print_json(ontology)
    return say(f"{ontology.name} ({ontology.id}) is ready. {counted(vars(ontology.counts)).capitalize()}.")


@commands.command()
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
        return print_json(page)
    rows = ((identifier(t), t.label, "deprecated " * t.deprecated + t.kind, t.matched) for t in page)
    print_table(("term", "label", "kind", "matched"), rows)
    return _note_rest(page)


@commands.command()
def rank(
    source: Source,
    seeds: SeedOptions,
    branch: Annotated[list[str] | None, options.term_option(help="Rank only what is below it.")] = None,
    relation: Annotated[list[str] | None, options.term_option(help="Go down by this property too.")] = None,
    method: Annotated[Method, typer.Option(help="nn-rank is the paper's.")] = DEFAULT_METHOD,
    kinds: Kinds = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """List terms by their relevance to some seeds."""
    if not (request := seeds.ranking()):
        raise typer.BadParameter("name at least one.", param_hint="--seed")
    request |= given(branches=branch, relations=relation, kinds=kinds)
    page = source.open().rank(**request, method=method, limit=limit, force=seeds.force)
    if as_json:
        return print_json(page)
    rows = []
    for t in page:
        reason = t.reason.summary if t.reason else None
        rows.append((identifier(t), t.label, t.relevance, t.distance, str(t.nearest_seed or ""), reason))
    print_table(("term", "label", "relevance", "distance", "nearest seed", "reason"), rows)
    if (seeds.accept or seeds.reject) and page.unfound is not None:
        note(f"About {page.unfound:,} more terms belong to the topic.")
    note_unresolved(page.unresolved)
    return _note_rest(page)


@commands.command()
def distance(
    source: Source,
    a: Annotated[str, typer.Argument(help="An individual, a class or a Manchester expression.")],
    b: Annotated[
        str | None, typer.Argument(help="A second one. Without it, the neighbours of the first are listed.")
    ] = None,
    measure: Annotated[str, typer.Option(help="minkowski, evidence or pignistic.")] = "minkowski",
    p: Annotated[float, typer.Option("--p", help="Minkowski's exponent.")] = 1,
    weights: Annotated[str, typer.Option(help="committee, uniform, entropy or extension.")] = "committee",
    linkage: Annotated[str, typer.Option(help="For concepts: medoid, nearest or farthest.")] = "medoid",
    committee: Annotated[
        str | None, typer.Option(help="A committee's id.", show_default="drawn from the data")
    ] = None,
    unique_names: Annotated[
        bool, typer.Option("--unique-names", help="Treat any two individuals as different.")
    ] = False,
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
        return print_json(answer)
    if isinstance(answer, operations.distances.Neighbors):
        rows = ((identifier(t), t.label, t.distance, str(t.tied)) for t in answer)
        print_table(("term", "label", "distance", "tied"), rows)
        return _note_rest(answer)
    say(f"{answer.distance:.6g}")
    features = ((each.expression, each.a, each.b, each.delta) for each in answer.features)
    return print_table(("feature", str(answer.a.individual), str(answer.b.individual), "delta"), features)


@dataclass(frozen=True)
class SimilarityOptions:
    measure: Annotated[str | None, typer.Option(help="lin, resnik, jaccard or embedding.")] = None
    combine: Annotated[str | None, typer.Option(help="average, one-way, pooled or maximum.")] = None
    relation: Annotated[
        list[str] | None, options.term_option(help="Follow this property, in place of the part-whole ones.")
    ] = None
    is_a_only: Annotated[bool, typer.Option("--is-a-only", help="Follow no property.")] = False
    information: Annotated[str | None, typer.Option(help="hierarchy or term-sets.")] = None
    sets: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Load these term sets first: a table, GAF or HPOA."),
    ] = None
    force: options.Force = False

    def fields(self) -> dict[str, Any]:
        if self.is_a_only and self.relation:
            raise typer.BadParameter("it excludes --relation.", param_hint="--is-a-only")
        fields = given(measure=self.measure, combine=self.combine, relations=self.relation, force=self.force)
        fields |= given(information=self.information or (self.sets and "term-sets"))
        return fields | {"relations": []} if self.is_a_only else fields

    def open(self, source: Source) -> "Ontology":
        opened = source.open()
        # An annotation file may have thousands, so they are counted and not listed.
        if self.sets and (
            unknown := opened.import_annotations(self.sets.read_bytes(), force=self.force).unresolved
        ):
            note(f"Went on without {len(unknown):,} unknown or ambiguous terms, such as {unknown[0]}.")
        return opened


@commands.command()
def similarity(
    source: Source,
    similarity_options: SimilarityOptions,
    a: Annotated[str, typer.Argument(help="A class.")],
    b: Annotated[str, typer.Argument(help="A second class.")],
    more_a: Annotated[list[str] | None, options.term_option("-a", help="A further class beside A.")] = None,
    more_b: Annotated[list[str] | None, options.term_option("-b", help="A further class beside B.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compare two classes, or two lists of them, by their common ancestors."""
    fields = similarity_options.fields()
    answer = similarity_options.open(source).similarity(
        [a, *more_a] if more_a else a, [b, *more_b] if more_b else b, **fields
    )
    if as_json:
        return print_json(answer)
    note_unresolved(answer.unresolved)
    say(f"{answer.similarity:.6g}")
    rows = ((str(m.term), str(m.match), m.similarity, str(m.ancestor or "")) for m in answer.matches)
    return print_table(("term", "match", "similarity", "ancestor"), rows)


@commands.command()
def search_sets(
    source: Source,
    similarity_options: SimilarityOptions,
    terms: Annotated[
        list[str] | None, typer.Argument(help="Classes, such as a patient's phenotypes.")
    ] = None,
    term_files: Annotated[
        list[Path] | None, options.file_option("--term-file", "-T", help="A term file of further classes.")
    ] = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """List the term sets that are most like some classes."""
    fields = similarity_options.fields()
    named: list[Any] = [*(terms or ()), *(term_files or ())]
    page = similarity_options.open(source).search_term_sets(named, limit=limit, **fields)
    if as_json:
        return print_json(page)
    note_unresolved(page.unresolved)
    rows = ((each.name, each.description, str(each.size), each.similarity, str(each.tied)) for each in page)
    print_table(("set", "description", "size", "similarity", "tied"), rows)
    return _note_rest(page)


def _note_rest(page: "Page[Any]") -> None:
    if not page.total:
        note("Nothing was found.")
    elif len(page) < page.total:
        note(f"{len(page):,} of {page.total:,}. --limit shows more.")
