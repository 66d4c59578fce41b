"""How a command ends when it cannot do what was asked."""

from enum import IntEnum

from ontocarve.owl.errors import InputError


class Exit(IntEnum):
    FAILED = 1
    USAGE = 2
    UNRESOLVED = 3
    UNAVAILABLE = 4
    INEXACT = 5


_EXITS = {
    Exit.USAGE: ("usage", "invalid_request", "no_terms", "no_seeds", "mireot_only", "no_lower_terms"),
    Exit.UNRESOLVED: ("unresolved_terms", "unknown_term", "ambiguous_term"),
    Exit.UNAVAILABLE: (
        *("unreachable", "unavailable", "starting", "queue_full"),
        *("unauthorized", "read_only", "foreign_host"),
    ),
    Exit.INEXACT: ("inexact",),
}
# The service's messages name its own fields, which the command spells otherwise.
_FLAGS = {
    "`url`": "--url",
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
    if error.code == "missing_import":
        return (
            f"These imports were not found: {', '.join(error.fields['imports'])}. Nothing is fetched. Map "
            "each to a local file in catalog-v001.xml beside the input, or add --ignore-missing-imports."
        )
    for field, flag in _FLAGS.items():
        detail = detail.replace(field, flag)
    return detail
