"""The commands that ask what an ontology entails."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ontocarve.cli.options import AsJson, Commands, given
from ontocarve.cli.sources import Source
from ontocarve.cli.terminal import identifier, note, print_json, print_table, say
from ontocarve.owl.errors import InputError

if TYPE_CHECKING:
    from ontocarve.operations.results import Term

commands = Commands()

TimeLimit = Annotated[float | None, typer.Option(help="Seconds for HermiT, where it is asked.")]
_EVERYTHING = 10**9


@commands.command()
def query(
    source: Source,
    expression: Annotated[str | None, typer.Argument(help="A class, or a Manchester expression.")] = None,
    find: Annotated[
        Literal["subclasses", "superclasses", "equivalents", "individuals", "unsatisfiable"],
        typer.Option(case_sensitive=False, help="What to list."),
    ] = "subclasses",
    direct: Annotated[bool, typer.Option("--direct", help="Only the nearest.")] = False,
    limit: Annotated[int, typer.Option(min=0, help="How many to show.", show_default="all")] = _EVERYTHING,
    time_limit: TimeLimit = None,
    as_json: AsJson = False,
) -> None:
    """List the classes under a class expression, such as "'part of' some kidney"."""
    page = source.open().query(
        expression, find=find, direct=direct, limit=limit, **given(time_limit=time_limit)
    )
    if as_json:
        return print_json(page)
    print_table(("term", "label"), ((identifier(term), term.label) for term in page))
    if page.unsatisfiable and expression:
        note("The expression is unsatisfiable. `ontocarve explain` says why.")
    doubt = " All are entailed, but axioms outside EL may entail more." * (not page.complete)
    return note(f"{len(page):,} of {page.total:,}.{doubt}")


@commands.command()
def term(
    source: Source,
    name: Annotated[str, typer.Argument(help="An IRI, CURIE or label.")],
    inverse: Annotated[bool, typer.Option(help="Also list the terms that link to it.")] = True,
    as_json: AsJson = False,
) -> None:
    """Show one term: its texts, its inferred parents and children, and its relations."""
    found = source.open().get_term(name, inverse=inverse)
    if as_json:
        return print_json(found)
    texts: dict[str, Sequence[str | None]] = {
        "label": [found.label],
        "definition": [found.definition],
        "synonym": [each.text for each in found.synonyms],
        "cross-reference": found.cross_references,
        "note": ["deprecated" * found.deprecated, "unsatisfiable" * found.unsatisfiable],
    }
    relatives: dict[str, Sequence[Term]] = {
        "replaced by": found.replaced_by,
        "consider": found.consider,
        "equivalent": found.equivalents,
        "parent": found.parents,
        "child": found.children,
    }
    rows = [
        (found.kind, found.curie, found.iri),
        *((field, None, text) for field, values in texts.items() for text in values if text),
        *((field, identifier(each), each.label) for field, terms in relatives.items() for each in terms),
        *((f"{each.property} →", identifier(each.term), each.term.label) for each in found.relations),
        *((f"← {each.property}", identifier(each.term), each.term.label) for each in found.inverse_relations),
    ]
    return print_table(("field", "term", "text"), rows)


@commands.command()
def explain(
    source: Source,
    sub: Annotated[str, typer.Argument(help="A class, an individual or a Manchester expression.")],
    sup: Annotated[
        str, typer.Argument(help="The superclass. By default, it explains why SUB is unsatisfiable.")
    ] = "owl:Nothing",
    time_limit: TimeLimit = None,
    as_json: AsJson = False,
) -> None:
    """Show a minimal set of axioms from which SUB SubClassOf SUP follows."""
    found = source.open().explain(sub, sup, **given(time_limit=time_limit))
    if as_json:
        return print_json(found)
    if found.verdict == "refuted":
        raise InputError("not_entailed", "It does not follow from the ontology.")
    if found.verdict == "undetermined":
        raise InputError("undetermined", "EL's rules do not derive it, and HermiT could not decide it.")
    for axiom in found.axioms:
        say(axiom.manchester)
    if not found.axioms or not found.minimal:
        note("Some of these may not be needed." if found.axioms else "It holds in every ontology.")
    return None
