"""The commands for term sets. A set is one of a service's, by its id, or a JSON file that needs none."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import ontocarve
from ontocarve.cli import options
from ontocarve.cli.options import AsJson, Commands, given
from ontocarve.cli.sources import Source
from ontocarve.cli.terminal import identifier, note, note_unresolved, print_json, print_table, say, titled
from ontocarve.cli.topics import Files, Names, file_option, is_set_file, read_set_file, term_option
from ontocarve.library.files import replacing
from ontocarve.owl.errors import InputError

if TYPE_CHECKING:
    from ontocarve.operations.results import Deprecation
    from ontocarve.operations.term_sets import TermSet

commands = Commands(name="sets", help="Make, review, export and carry term sets.", no_args_is_help=True)

Set = Annotated[str, typer.Argument(metavar="SET", help="A set's id or name, or a set's .json file.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", dir_okay=False, help="The file to write.")]
Rule = Annotated[str | None, typer.Option(help='As in "<< A MINUS << B", or a class expression.')]
Rejected = Annotated[Names, term_option("--reject", help="A term that must stay out.")]
Description = Annotated[str | None, typer.Option(help="What it is for.")]
Force = Annotated[bool, typer.Option("--force", "-f", help="Go on despite unknown terms or others' edits.")]


@commands.command()
def create(
    name: str,
    source: Source,
    terms: Annotated[Names, term_option("--term", "-t", help="A member.")] = None,
    files: Annotated[Files, file_option("--term-file", "-T", help="A file of members.")] = None,
    seeds: Annotated[Names, term_option("--seed", help="A member that stands for the topic.")] = None,
    size: Annotated[str | None, typer.Option(metavar="N|auto", help="Extend the seeds to this size.")] = None,
    rule: Rule = None,
    rejected: Rejected = None,
    description: Description = None,
    force: Force = False,
    output: Output = None,
) -> None:
    """Make a set on a service or, with --input, as JSON."""
    ontology = source.open()
    fields = given(
        terms=[*(terms or ()), *(files or ())], seeds=seeds, size=size, rule=rule, rejected=rejected
    )
    created = ontology.create_term_set(name=name, description=description, force=force, **fields)
    _report(ontology, created, output, as_file=source.is_local)


@commands.command("list")
def list_sets(source: Source) -> None:
    """List an ontology's sets on a service."""
    sets = source.open().term_sets(limit=sys.maxsize)
    rows = ((each.id, each.name, str(each.size), str(each.revision), each.rule) for each in sets)
    print_table(("id", "name", "size", "revision", "rule"), rows)


@commands.command()
def edit(
    set: Set,
    source: Source,
    add: Annotated[Names, term_option(help="A new member.")] = None,
    remove: Annotated[Names, term_option(help="A member to drop.")] = None,
    rejected: Rejected = None,
    verdicts: Annotated[Path | None, options.file_option(help="A review sheet to apply.")] = None,
    rule: Rule = None,
    name: Annotated[str | None, typer.Option(help="Its new name.")] = None,
    description: Description = None,
    force: Force = False,
) -> None:
    """Change a set in place, or apply a review sheet to it."""
    fields = given(add=add, remove=remove, reject=rejected, rule=rule, name=name, description=description)
    if bool(fields) == bool(verdicts):
        raise InputError("usage", "Give either --verdicts or some changes.")
    ontology, found = _open(source, set)
    if verdicts:
        found = ontology.apply_review(found, verdicts.read_bytes(), force=force)
    else:
        found = ontology.edit_term_set(found, force=force, **fields)
    _report(ontology, found, Path(set) if is_set_file(set) else None, as_file=is_set_file(set))


@commands.command()
def delete(set: Set, source: Source) -> None:
    """Delete a set from a service."""
    if is_set_file(set):
        raise InputError("usage", f"{set} is a file, and not a set of a service.")
    ontology, found = _open(source, set)
    ontology.delete_term_set(found)


@commands.command()
def export(
    set: Set,
    source: Source,
    format: Annotated[
        Literal["txt", "csv", "json", "fhir", "rf2"] | None, typer.Option(show_default="the suffix, or txt")
    ] = None,
    refset_id: Annotated[str | None, typer.Option(help="For rf2.")] = None,
    module_id: Annotated[str | None, typer.Option(help="For rf2.")] = None,
    output: Output = None,
) -> None:
    """Write a set as a term file, a table, JSON, a FHIR ValueSet or an RF2 refset."""
    ontology, found = _open(source, set)
    suffix = output.suffix.lower()[1:] if output else ""
    if not format and suffix not in ("", "txt", "csv", "json"):
        raise InputError(
            "usage", f"Give --format, since .{suffix} names none. `sets review` writes a workbook."
        )
    fields = given(format=format or suffix or None, refset_id=refset_id, module_id=module_id)
    _write(ontology.export_term_set(found, **fields).content, output)


@commands.command()
def review(
    set: Set,
    source: Source,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="An .xlsx or .csv file.")],
    suggestions: Annotated[
        int | None, typer.Option(min=0, help="How many suggestions to add.", show_default="50")
    ] = None,
) -> None:
    """Write a sheet of a set's terms and some suggestions. `sets edit --verdicts` reads it back."""
    if output.exists():
        raise InputError("usage", f"{output} exists, and may hold someone's verdicts. Choose another name.")
    ontology, found = _open(source, set)
    fields = given(format=output.suffix.lower()[1:], suggestions=suggestions)
    _write(ontology.review_sheet(found, **fields).content, output)


@commands.command()
def carry(
    set: Set,
    source: Source,
    to: Annotated[str, typer.Option(metavar="RELEASE", help="A file with --input, or else an upload.")],
    accept: Annotated[bool, typer.Option("--accept", help="Also make the carried set.")] = False,
    add: Annotated[Names, term_option(help="With --accept, a suggestion to take.")] = None,
    rejected: Rejected = None,
    rule: Rule = None,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Show what another release does to a set. Nothing changes without --accept."""
    if not accept and (add or rejected or output):
        raise InputError("usage", "--add, --reject and --output need --accept.")
    if accept and source.is_local and not output:
        raise InputError("usage", "Give --output a file for the carried set.")
    ontology, found = _open(source, set)
    release = (replace(source, input=[Path(to)]) if source.input else replace(source, ontology=[to])).open()
    changes = ontology.carry_term_set(found, release.id, rule=rule)
    if as_json:
        print_json(changes)
    else:
        rows = [
            *(("merged", each.term, f"into {titled(each.into)}") for each in changes.merged),
            *(("obsoleted", each.term, _successors(each)) for each in changes.obsoleted),
            *(("missing", term, "") for term in changes.missing),
            *(("relabelled", each.term, f"was {each.previous_label}") for each in changes.relabelled),
            *(("entered", term, "") for term in changes.entered),
            *(("left", term, "") for term in changes.left),
            *(("suggested", term, term.reason) for term in changes.suggestions),
        ]
        print_table(("change", "term", "label", "note"), ((a, identifier(t), t.label, b) for a, t, b in rows))
    if not accept:
        return note(f"The set would have {changes.size:,} terms. --accept makes it.")
    fields = given(add=add, reject=rejected, rule=rule, revision=changes.revision)
    carried = ontology.accept_carry(found, release.id, **fields)
    place = "" if source.is_local else f", and the id {carried.id}"
    note(f"The carried set has {carried.size:,} terms{place}.")
    return _write(release.export_term_set(carried, format="json").content, output) if output else None


def _open(source: Source, set: str) -> tuple["ontocarve.Ontology", "TermSet"]:
    if is_set_file(set) != source.is_local:
        raise InputError("usage", "Give a set's .json file with --input, or its id or name with --ontology.")
    ontology = source.open()
    if is_set_file(set):
        return ontology, ontology.create_term_set(**read_set_file(Path(set)).model_dump(exclude_unset=True))
    ids = [each.id for each in ontology.term_sets(limit=sys.maxsize) if set in (each.id, each.name)]
    if len(ids) != 1:
        cause = (
            f"Several sets are named {set}: {', '.join(ids)}." if ids else f"The ontology has no set {set}."
        )
        raise InputError("usage" if ids else "not_found", f"{cause} `ontocarve sets list` shows them.")
    return ontology, ontology.term_set(ids[0])


def _report(ontology: "ontocarve.Ontology", found: "TermSet", output: Path | None, *, as_file: bool) -> None:
    if as_file or output:
        _write(ontology.export_term_set(found, format="json").content, output)
    else:
        say(found.id)
    note_unresolved(found.unresolved)
    note(f"{found.name} has {found.size:,} terms, and {len(found.rejected):,} rejected.")


def _write(content: bytes, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(content)
        return
    with replacing(output) as out:
        out.write(content)


def _successors(retired: "Deprecation") -> str:
    terms = ", ".join(map(titled, retired.replaced_by or retired.consider))
    return terms and f"{'replaced by' if retired.replaced_by else 'consider'} {terms}"
