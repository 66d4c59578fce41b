"""The terms that a cell or a line names, by looking it up in the ontology."""

import re
from functools import lru_cache

from ontocarve.formats.tables import plain_cell
from ontocarve.owl.errors import InputError
from ontocarve.owl.names import Namespaces
from ontocarve.owl.terms import MANGLED, MOST_TERMS, Terms, is_mangled, too_many_terms

LONGEST_TERM = 10_000
NO_VALUE = re.compile(r"#(?:N/A|NV|[A-Z/0]+[!?])|(?:N/?A|NULL|NaN|-)$")
_ID = re.compile(r"<?(?:\w+://|urn:)[^\s|]*[^\s|,;]|[A-Za-z][\w.-]*_[A-Z]*\d+|\d{6,18}|[\w.-]*:[\w.-]+")
_ID_IN_TEXT = re.compile(rf"(?<![^\s,;|])(?:{_ID.pattern})(?![^\s,;|])")


def is_id(cell: str) -> bool:
    """Whether it has the form of an id, or of what a spreadsheet leaves of one."""
    cell = plain_cell(cell[:LONGEST_TERM])
    return bool(_ID.fullmatch(cell) or NO_VALUE.match(cell)) or is_mangled(cell)


def uncommented(line: str) -> str:
    """ROBOT's rule: a comment starts a line or follows white space, so an IRI keeps its own `#`."""
    return line if line.startswith('"') or NO_VALUE.match(line) else re.sub(r"(?:^|\s)#.*", "", line)


class TermCells:
    def __init__(self, terms: Terms, prefixes: Namespaces | None = None) -> None:
        self._terms, self.expand = terms, (prefixes or Namespaces({})).expand
        self.means = lru_cache(10_000)(self._means)

    def _means(self, text: str) -> frozenset[int]:
        found = self._terms.meanings(self.expand(plain_cell(text))) if 0 < len(text) <= LONGEST_TERM else []
        return frozenset(int(self._terms.ontology.subjects[each]) for each in found)

    def names_term(self, cell: str) -> bool:
        """An annotation property counts only by its id: nearly every ontology has an `id` and a `label`."""
        return any(
            is_id(term) or self._terms.ontology.entity(each).kind != "annotation_property"
            for term, _ in self.entries(cell[:LONGEST_TERM])
            for each in self.means(term)
        )

    def agree(self, term: str, label: str) -> bool:
        alike = {name.subject for name in self._terms.alike(label[:LONGEST_TERM])}
        return bool(self.means(term) & (self.means(label) | alike))

    def entries(self, cell: str) -> list[tuple[str, str]]:
        """The terms in a cell, each with any label that follows it."""
        if (is_id(cell) and "," not in cell) or (self.means(cell) and not cell.endswith("|")):
            return [(plain_cell(cell), "")]
        if sum(map(cell.count, ",;\t| ")) > MOST_TERMS:
            raise too_many_terms()
        text = plain_cell(uncommented(cell).strip()) or cell
        if self.means(text) and not text.endswith("|"):
            return [(text, "")]
        entries = self._labelled_ids(text)
        if entries and (any(self.means(id) for id, _ in entries) or not any(label for _, label in entries)):
            return entries
        parts = [part.strip() for part in re.split("[,;\t]", text) if part.strip()]
        return [(part, "") for part in parts] if parts and all(map(self.means, parts)) else [(text, "")]

    def _labelled_ids(self, text: str) -> list[tuple[str, str]]:
        ids = list(_ID_IN_TEXT.finditer(text)) if _ID_IN_TEXT.match(text) else []
        # A label may hold what looks like an id, as "COVID_19 vaccine" does.
        labels = (self._terms.ontology.label(each) or "" for id in ids for each in self.means(id[0]))
        in_labels = {word for label in labels for word in _ID_IN_TEXT.findall(label)}
        ids = ids[:1] + [id for id in ids[1:] if id[0] not in in_labels]
        ends = [*(id.start() for id in ids[1:]), len(text)]
        return [(id[0], text[id.end() : end].strip(" \t,;|!")) for id, end in zip(ids, ends, strict=False)]

    def fault(self, term: str, label: str) -> str | None:
        """What is wrong with a row that has this id and label, as the end of a sentence."""
        if ("\ufffd" in term or "\x00" in term) and not self.means(term):
            raise InputError("bad_encoding", f"{term[:60]!r} is not UTF-8 text. Save the file as UTF-8.")
        if is_mangled(term) and not self.means(term):
            return f"has {MANGLED}"
        if not term or (NO_VALUE.match(term) and not self.means(term)):
            return "has no id."
        if self.means(label) and self.means(term) and not self.agree(term, label):
            own, other = (self._terms.title(min(self.means(each))) for each in (term, label))
            return f"has the id of {own} but the name of {other}."
        return None
