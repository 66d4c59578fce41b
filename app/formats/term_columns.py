"""Which column of a table holds its terms."""

import re
from itertools import zip_longest

from ontocarve.formats.tables import Line
from ontocarve.formats.term_cells import TermCells, is_id
from ontocarve.owl.errors import InputError

SAMPLE = 100
"""How many rows, and how many columns, tell a file's layout."""
# Headings decide only where looking the cells up in the ontology does not.
_TERM_HEADING = re.compile(
    r"(term|concept|class|entity|ontology|obo|seed|snomed(ct)?|sct|pref|preferred|rdfs)?"
    r"(iri|uri|curie|id|identifier|code|label|name|term|seed|concept|class)s?"
)
_LABEL_HEADING = re.compile("(label|name|concept|class)s?$")
_OTHER_HEADING = re.compile("parent|super|ancestor|broader|xref|reference|source|replace|mapp|related")


def key(heading: str) -> str:
    return "".join(filter(str.isalnum, heading[:SAMPLE].casefold()))


def is_heading(cell: str) -> bool:
    return bool(_TERM_HEADING.fullmatch(key(cell)))


def choose_columns(cells: TermCells, header: Line, rows: list[Line], wanted: str) -> tuple[int, int | None]:
    """The place of the terms, and that of the labels to check them against."""
    table = list(zip_longest(*(line.cells[:SAMPLE] for line in (header, *rows)), fillvalue=""))
    places, keys, bodies = range(len(table)), [key(each[0]) for each in table], [each[1:] for each in table]
    known = [sum(bool(cells.means(cell)) for cell in body) for body in bodies]
    has_ids = [2 * sum(map(is_id, body)) >= sum(map(bool, body)) > 0 for body in bodies]
    if header.is_rf2 and "referencedcomponentid" in keys:
        wanted = wanted or "referencedcomponentid"

    def agreeing(a: int, b: int) -> int:
        return sum(map(cells.agree, bodies[a], bodies[b]))

    def preference(n: int) -> tuple[bool, ...]:
        # Unknown ids count too, or their labels would hide that they are wrong.
        is_headed = is_heading(keys[n])
        has_terms = 2 * known[n] > max(known) or (has_ids[n] and (is_headed or not keys[n]))
        is_main = not _OTHER_HEADING.search(keys[n])
        return has_terms, is_main, has_ids[n], is_headed, is_headed and not _LABEL_HEADING.search(keys[n])

    most = max(map(preference, places), default=())
    best = [n for n in places if (wanted in (keys[n], str(n + 1)) if wanted else preference(n) == most)]
    if wanted and not best:
        raise _refusal("unknown_column", "The file has no such column, but has", header, list(places))
    place = max(best, key=lambda n: (known[n], any(table[n])), default=0)
    if any(known[other] > agreeing(place, other) for other in best):
        raise _refusal("ambiguous_column", "The terms could be in the columns", header, best)
    others = [n for n in places if has_ids[place] and known[n] and not has_ids[n]]
    for n in sorted(others, key=lambda n: -agreeing(place, n)):
        if 2 * agreeing(place, n) >= known[n] or is_heading(keys[n]) or not (keys[n] or wanted):
            return place, n
    return place, None


def _refusal(code: str, cause: str, header: Line, places: list[int]) -> InputError:
    names = [header.cell(n)[:60] or str(n + 1) for n in places[:20]]
    return InputError(code, f"{cause}: {', '.join(names)}. Pass `column` to say which.", columns=names)
