"""An evaluation laid out as the paper lays out its Tables 1 and 2."""

from collections.abc import Sequence

from ontocarve.selection.evaluation import Cell

_MEASURES = ("NDCG", "AUC", "R-precision")


def markdown_table(cells: Sequence[Cell]) -> str:
    """A row for each method, and a column for each measure and K."""
    counts = sorted({cell.seed_count for cell in cells})
    texts = {
        (cell.contender, cell.seed_count, measure): f"{mean:.1f} ± {deviation:.1f}"
        for cell in cells
        for measure, mean, deviation in zip(_MEASURES, cell.mean, cell.deviation, strict=True)
    }
    columns = [(count, measure) for measure in _MEASURES for count in counts]
    rows = [
        ["method", *(f"{measure}, K={count}" for count, measure in columns)],
        ["---", *("---:" for _ in columns)],
        *(
            [contender, *(texts.get((contender, *column), "–") for column in columns)]
            for contender in dict.fromkeys(cell.contender for cell in cells)
        ),
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
