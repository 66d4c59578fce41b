"""How a command ends when it cannot do what was asked."""

from enum import IntEnum

from ontocarve.owl.errors import InputError


class Exit(IntEnum):
    FAILED = 1
    USAGE = 2
    UNRESOLVED = 3
    UNAVAILABLE = 4
    INEXACT = 5
    STALE = 6


_EXITS = {
    Exit.USAGE: ("usage", "invalid_request", "no_terms", "no_seeds", "mireot_only", "no_lower_terms"),
    Exit.UNRESOLVED: ("unresolved_terms", "unknown_term", "ambiguous_term"),
    Exit.UNAVAILABLE: (
        *("unreachable", "unavailable", "starting", "queue_full"),
        *("unauthorized", "read_only", "foreign_host"),
    ),
    Exit.INEXACT: ("inexact",),
    Exit.STALE: ("stale",),
}
# Error messages name the fields of a request. These are the command's words for them.
_FLAGS = {
    "`url`": "--url",
    "the option `root`": "--root",
    "with `force`": "with --force",
    "`output_iri`": "--output-iri",
    "`root`": "--root",
    "`pin`": "--pin",
    "The service fetches nothing. Upload each one first, or zip them with this file and its": (
        "Nothing is fetched. Map each to a local file in the input's"
    ),
    "go on without them with imports=ignore": "add --ignore-missing-imports",
    "Give `format`": "Give --format",
    'set "force": true': "add --force",
    "Give `terms` or `seeds`": "Give --term, --term-file or --seed",
    '`upper` and `branch_from` need "type": "mireot"': "Upper and branch terms need --method MIREOT",
    "Send the service's token as `Authorization: Bearer TOKEN`": "Set ONTOCARVE_TOKEN to the service's token",
}


def exit_code(error: InputError) -> Exit:
    return next((exit for exit, codes in _EXITS.items() if error.code in codes), Exit.FAILED)


def message(error: InputError) -> str:
    detail = error.detail
    for field, flag in _FLAGS.items():
        detail = detail.replace(field, flag)
    return detail
