"""Turns a command line that was written for ROBOT into one that the commands parse."""

import shutil
import sys
from collections.abc import Container
from itertools import pairwise
from pathlib import Path

from ontocarve.owl.errors import InputError

_VERBOSITY = {"-v": 1, "--verbose": 1, "-vv": 2, "--very-verbose": 2, "-vvv": 3, "--very-very-verbose": 3}
_GLOBAL_OPTIONS = ("--prefix", "-p", "--prefixes", "-P", "--add-prefix", "--add-prefixes", "--catalog")
_GLOBAL_SWITCHES = ("--strict", "-x", "--xml-entities")
_OUTPUTS = ("--output", "-o")
_INSTEAD = {
    "annotate": "`ontocarve extract` with --output-iri, --version-iri and --cite-sources",
    "collapse": "`ontocarve extract --intermediates minimal`",
    "convert": "the suffix of --output, or `ontocarve.load(FILE).save(OUTPUT)` in Python",
    "diff": "`ontocarve.load(FILE).difference(...)` in Python, which compares what follows",
    "explain": "`ontocarve explain`",
    "export": "`ontocarve search` or `ontocarve query`, which print tables",
    "filter": "`ontocarve extract --method subset`, or `ontocarve carve`",
    "materialize": "`ontocarve extract --method subset`",
    "merge": "--input once for each file",
    "mirror": "curl to download each file, and `ontocarve refresh` to read them",
    "reason": "`ontocarve query`, or `ontocarve carve`, whose result has the inferred hierarchy",
    "reduce": "`ontocarve carve`, whose result has no redundant axiom",
    "remove": "--exclude PATTERN, --base-iri IRI or --annotation-property TERM",
} | dict.fromkeys(
    (
        *("expand", "export-prefixes", "measure", "python", "relax", "rename", "repair", "report"),
        *("template", "unmerge", "validate-profile", "verify"),
    ),
    "ROBOT, which reads every file that Ontocarve writes",
)


def verbosity(arguments: list[str]) -> int:
    return max((_VERBOSITY.get(argument, 0) for argument in arguments), default=0)


def rearranged(arguments: list[str], commands: Container[str]) -> list[str]:
    """The arguments with the command first. ROBOT also takes some options before it."""
    rest = [argument for argument in arguments if argument not in _VERBOSITY and argument != "--noprefixes"]
    leading: list[str] = []
    while rest and rest[0].partition("=")[0] in (*_GLOBAL_OPTIONS, *_GLOBAL_SWITCHES):
        count = 2 if rest[0] in _GLOBAL_OPTIONS else 1
        leading, rest = leading + rest[:count], rest[count:]
    # Only these commands have no positional argument, so in them a bare word is a chained command.
    is_chain = bool(rest) and rest[0] in ("extract", "carve", "interpolate")
    chained = [word for before, word in pairwise(rest) if is_chain and not before.startswith("-")]
    for word in (*(word for word in rest[:1] if word not in commands), *chained):
        if word in _INSTEAD:
            raise InputError("usage", f"ROBOT's `{word}` is no command here. Use {_INSTEAD[word]}.")
    if any(argument.partition("=")[0] in ("-I", "--input-iri") for argument in rest):
        raise InputError(
            "usage", "Nothing is fetched, so there is no --input-iri. Download it and use --input."
        )
    return [*rest[:1], *leading, *rest[1:]]


def with_standard_input(arguments: list[str], folder: Path) -> list[str]:
    """Saves standard input in the folder if `-` stands for an input, since a reader goes over it twice."""
    places = [
        n for n, (flag, word) in enumerate(pairwise(arguments), 1) if word == "-" and flag not in _OUTPUTS
    ]
    if not places:
        return arguments
    if places[1:]:
        raise InputError("usage", "Only one file can come from standard input.")
    with (folder / "stdin").open("wb") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
    return [str(folder / "stdin") if n in places else word for n, word in enumerate(arguments)]
