"""The options that say what a ranking or a fragment is about."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import ontocarve
from ontocarve.cli import options
from ontocarve.cli.robot import read_prefixes
from ontocarve.owl.errors import InputError
from ontocarve.owl.names import Namespaces

if TYPE_CHECKING:
    from ontocarve.operations.term_sets import TermSetRequest

Names = list[str] | None
Files = list[Path] | None

term_option = partial(options.term_option, panel="The signature")
file_option = partial(options.file_option, panel="The signature")
_option = partial(typer.Option, rich_help_panel="The signature")
_SEEDS = "Extending the signature"
_seed_term = partial(options.term_option, panel=_SEEDS)
_seed_option = partial(typer.Option, rich_help_panel=_SEEDS)


@dataclass(frozen=True)
class SeedOptions:
    seeds: Annotated[Names, _seed_term("--seed", help="A term of the topic.")] = None
    seed_files: Annotated[Files, options.file_option("--seed-file", help="A term file.", panel=_SEEDS)] = None
    phrases: Annotated[
        Names, _seed_option("--phrase", metavar="TEXT", help="Free text that describes the topic.")
    ] = None
    accept: Annotated[Names, _seed_term(help="A suggestion that was right.")] = None
    reject: Annotated[Names, _seed_term(help="A suggestion that was wrong.")] = None
    part_whole: Annotated[Names, _seed_term(help="A part-whole property, in place of those found.")] = None
    term_set: Annotated[
        str | None, _seed_option(metavar="ID|FILE", help="A service's term set, or a set's .json file.")
    ] = None
    force: options.Force = False

    def named(self, terms: Names, files: Files = None) -> list[Any]:
        """One list of terms and term files, as the library takes it."""
        return [*(terms or ()), *(files or ())]

    def ranking(self, **cut: object) -> dict[str, Any]:
        """The fields that say what to rank. There are none without a seed."""
        seeds = options.given(seeds=self.named(self.seeds, self.seed_files), phrases=self.phrases)
        lists = {"accepted": self.accept, "rejected": self.reject, "part_whole": self.part_whole}
        steering = options.given(**cut, **{name: self.named(terms) for name, terms in lists.items()})
        if steering and not (seeds or (self.term_set and type(self) is SeedOptions)):
            raise InputError("usage", "The options that steer or cut a ranking need a --seed.")
        return self._with_set(seeds | steering, "seeds") if type(self) is SeedOptions else seeds | steering

    def _with_set(self, request: dict[str, Any], main: str) -> dict[str, Any]:
        if not (self.term_set and is_set_file(self.term_set)):
            return request | options.given(term_set=self.term_set)
        from ontocarve.operations.set_storage import Curation

        saved = read_set_file(Path(self.term_set))
        curation = Curation(saved.terms, saved.seeds, saved.rejected)
        lists = curation.as_ranking() if main == "seeds" else {main: saved.terms}
        return request | {name: [*request.get(name, ()), *terms] for name, terms in lists.items()}


@dataclass(frozen=True)
class Topic(SeedOptions):
    terms: Annotated[Names, term_option("--term", "-t", help="An IRI, CURIE or label.")] = None
    term_files: Annotated[Files, file_option("--term-file", "-T", help="A term a line, or a table.")] = None
    terms_from: Annotated[
        Files, file_option("--terms-from", help="An edit file, whose foreign terms are taken.")
    ] = None
    column: Annotated[str | None, _option(help="The header or number of a table's column of terms.")] = None
    prefix: Annotated[Names, _option("--prefix", "-p", help='As in "ex: http://example.org/".')] = None
    prefix_files: Annotated[Files, file_option("--prefixes", "-P", help="A JSON-LD context of prefixes.")] = (
        None
    )
    add_prefix: Annotated[Names, _option(help="As --prefix, and the result declares it.")] = None
    add_prefix_files: Annotated[
        Files, file_option("--add-prefixes", help="As --prefixes, and the result declares them.")
    ] = None
    properties: Annotated[
        Literal["none", "connecting", "all"] | None,
        _option(
            help="Which properties join the signature.",
            show_default="connecting with seeds or in interpolate",
        ),
    ] = None
    threshold: Annotated[float | None, _seed_option(help="Take terms of at least this relevance.")] = None
    size: Annotated[
        str | None, _seed_option(metavar="N|auto", help="Or take this many terms.", show_default="auto")
    ] = None

    @property
    def added_prefixes(self) -> dict[str, str]:
        return read_prefixes(self.add_prefix, self.add_prefix_files)

    @property
    def declared_prefixes(self) -> dict[str, str]:
        return self.added_prefixes | read_prefixes(self.prefix, self.prefix_files)

    def named(self, terms: Names, files: Files = None) -> list[Any]:
        prefixes = self.declared_prefixes
        read = (ontocarve.TermFile.of(file, self.column, prefixes=prefixes) for file in files or ())
        return [*map(Namespaces(prefixes).expand, terms or ()), *read]

    def request(self, more_terms: list[str], **lists: list[str]) -> dict[str, Any]:
        """`lists` are the command's own ways to name terms."""
        ranking = self.ranking(threshold=self.threshold, size=self.size and self.size.lower())
        named = options.given(terms=self.named(self.terms, self.term_files) + more_terms, **lists)
        named = self._with_set(named, "terms")
        if not (named or ranking or self.terms_from or self.force):
            raise InputError(
                "usage", "No term was named. Give --term, --seed or a --term-file that holds some."
            )
        return named | ranking | options.given(properties=self.properties, force=self.force)


def is_set_file(term_set: str) -> bool:
    return term_set.lower().endswith(".json")


def read_set_file(path: Path) -> "TermSetRequest":
    """A set as `format=json` exports it, which is the request that makes it."""
    from pydantic import ValidationError

    from ontocarve.operations.term_sets import TermSetRequest

    try:
        return TermSetRequest.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError("bad_set_file", f"{path} is no term set. {fault['msg']}: {fault['loc']}.") from None
