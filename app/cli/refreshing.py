"""The command that refreshes a project's imports."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ontocarve
from ontocarve.cli import options
from ontocarve.cli.terminal import identifier, note_unresolved, print_json, progress_bar, say
from ontocarve.owl.errors import InputError

if TYPE_CHECKING:
    from ontocarve.library.refreshing import RefreshedImport
    from ontocarve.operations.results import Term

commands = typer.Typer()

_MOST_SHOWN = 20


@commands.command()
def refresh(
    project: Annotated[Path, typer.Argument(help="The file that lists the imports.")] = Path("imports.toml"),
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and fail if an import is stale.")
    ] = False,
    force: options.Force = False,
    catalog: Annotated[
        Path | None, options.file_option(help="Maps the mirrors' own imports to files.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Bring a project's imports up to date from its mirrors."""
    result = ontocarve.refresh(project, check=check, force=force, catalog=catalog, progress=progress_bar)
    if as_json:
        print_json(result)
    else:
        for each in result.imports:
            for line in _lines(each, "stale" if check else "written"):
                say(line)
        note_unresolved(result.unresolved)
    if check and result.changed:
        raise InputError("stale", f"These imports are stale: {', '.join(result.changed)}. Refresh them.")


def _lines(report: "RefreshedImport", change: str) -> list[str]:
    lines = [f"{report.output}: {change if report.changed else 'up to date'}, {report.guarantee}"]
    if report.changed and report.guarantee == "approximate":
        lines.append(f"  {report.preserves}")
    for word, terms in (("new", report.new), ("gone", report.gone)):
        lines += [f"  {word} {_shown(term)}" for term in terms[:_MOST_SHOWN]]
        if len(terms) > _MOST_SHOWN:
            lines.append(f"  {word}: {len(terms) - _MOST_SHOWN:,} more, which --json lists")
    for word, retired in (("obsolete", report.obsolete), ("merged", report.merged)):
        for each in retired:
            ways = (("use", each.replaced_by), ("consider", each.consider))
            advice = "".join(f"; {verb} {', '.join(map(_shown, terms))}" for verb, terms in ways if terms)
            lines.append(f"  {word} {_shown(each.term)}{advice}")
    return lines


def _shown(term: "Term") -> str:
    return f"{identifier(term)} {term.label or ''}".rstrip()
