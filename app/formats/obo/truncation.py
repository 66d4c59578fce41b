"""Detects a truncated OBO file. The format has no end marker, so only missing parts show a cut."""

import re

from ontocarve.formats.context import Context
from ontocarve.formats.obo.clauses import is_date
from ontocarve.formats.obo.stanzas import Document, syntax_error

_FIRST_WORD = re.compile(r"[^\s!]+")
_RELATION = re.compile(r"([^\s!:]+)\s")


def check_not_truncated(document: Document, has_imports: bool, context: Context) -> None:
    last = document.stanza(len(document.kinds) - 1)
    clauses = document.clauses(last)
    if not clauses:
        return
    line, tag, value = clauses[-1]
    if tag in ("intersection_of", "union_of") and [each for _, each, _ in clauses].count(tag) == 1:
        raise syntax_error(line, f"the file ends after the first {tag} of a definition; is it cut short?")
    is_unfinished = bool(document.line(-1).strip())
    # Typedefs stand last, so a file that reaches them has all its terms.
    undefined = [] if has_imports or last.kind == "typedef" else _undefined_parents(document)
    if not is_unfinished:
        for id in undefined:
            context.warn("undefined_parent", "Some parents have no stanza. Is the file cut short?", id)
        return
    if not value:
        raise syntax_error(line, f"the file ends before the value of {tag}; is it cut short?")
    if tag == "creation_date" and not is_date(value):
        raise syntax_error(line, "the file ends inside a date; is it cut short?")
    if not has_imports:
        relations = filter(None, map(_RELATION.match, document.values_of("relationship")))
        undefined += sorted({relation[1] for relation in relations} - _ids(document, "id"))
        # A cut before the colon leaves a parent in no id space.
        if tag == "is_a" and value not in (ids := _ids(document, "id")):
            undefined += [value] * any(id.startswith(value) for id in ids)
    if undefined:
        raise syntax_error(
            line,
            f"the file seems cut short: its last line has no end, and {undefined[0][:80]} has no stanza. "
            "Fetch it again or, if it is whole, end that line",
        )
    detail = "The last line has no line end. If the download was cut short, upload the whole file."
    context.warn("unfinished_line", detail, f"line {line}: {tag}: {value}")


def _ids(document: Document, tag: str) -> set[str]:
    return {found[0] for found in map(_FIRST_WORD.match, document.values_of(tag)) if found}


def _undefined_parents(document: Document) -> list[str]:
    """Only those in an id space that the file has terms of. Others are defined elsewhere."""
    defined = _ids(document, "id")
    spaces = {id.partition(":")[0] for id in defined}
    return sorted(id for id in _ids(document, "is_a") - defined if id.partition(":")[0] in spaces)
