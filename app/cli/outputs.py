"""Where a fragment is written, and what is said about it."""

import sys
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ontocarve.cli.terminal import counted, identifier, note, print_json
from ontocarve.library.files import format_of, replacing
from ontocarve.owl.errors import InputError

if TYPE_CHECKING:
    from ontocarve import Fragment


@dataclass(frozen=True)
class Delivery:
    formats: dict[Path | None, str]
    """By file, or None for standard output."""
    as_json: bool

    def deliver(self, fragment: "Fragment", is_stored: bool) -> None:
        for path, format in self.formats.items():
            if path and (path.is_file() or not path.exists()):
                fragment.save(path, format)
                continue
            with replacing(path) if path else nullcontext(sys.stdout.buffer) as out:
                count = fragment.write(out, format)
            if count:
                lost = f"{format} cannot hold {count:,} of the axioms."
                raise InputError("inexact", f"{lost} Choose another --format, or give --output a file.")
        if self.as_json:
            facts = fragment.model_dump(mode="json", exclude={"id", "ontology"})
            return print_json(facts | ({"fragment": fragment.id} if is_stored else {}))
        for term in fragment.unresolved:
            note(f"Warning: went on without {term}.")
        for each in fragment.deprecated:
            successors = ", ".join(map(identifier, each.replaced_by or each.consider))
            note(f"Warning: {each.term} is deprecated{successors and f'; see {successors}'}.")
        counts = {
            "signature": len(fragment.signature),
            **vars(fragment.counts),
            "helpers": len(fragment.helpers),
        }
        note(f"{counted(counts).capitalize()}.")
        return note(f"Guarantee: {fragment.guarantee}. {fragment.preserves}")


def planned(paths: list[Path] | None, format: str | None, as_json: bool) -> Delivery:
    """Checked before any work is done."""
    targets = [None if str(path) == "-" else path for path in paths or ()] or [None]
    if as_json and None in targets:
        raise InputError("usage", "--json takes standard output, so give --output a file.")
    for path in filter(None, targets):
        if not path.parent.is_dir():
            raise InputError("usage", f"There is no folder {path.parent} to write {path.name} in.")
    return Delivery({path: format_of(path, format) for path in targets}, as_json)
