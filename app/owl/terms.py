"""Turns the terms of a request into entities, and entities into the terms of a reply."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from ontocarve.owl.arrays import NO_IDS, Array
from ontocarve.owl.closure import closure
from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import ENTITY_TYPES, AnnotationProperty, Class, Entity
from ontocarve.owl.name_index import Role
from ontocarve.owl.names import Prefixes
from ontocarve.owl.search import Kinds, Name, TermSearch
from ontocarve.owl.stored import LONGEST_LABEL, StoredOntology
from ontocarve.owl.vocabulary import ALTERNATIVE_ID, OBSOLESCENCE_REASON, REPLACING_PROPERTIES, TERMS_MERGED

MOST_TERMS = 750_000
"""In one list. That is half as many again as SNOMED CT has ever had."""

_KINDS = [each.kind for each in ENTITY_TYPES]
_NEAR_MATCHES = 5
_MOST_MATCHES = 50
_MOST_FAILURES = 1000
_TERMS_WITH_NEAR_MATCHES = 100
_LONGEST_QUOTE = 200
_WARNINGS: ContextVar[dict[str, None]] = ContextVar("warnings")
_TERMS_IN_DETAIL = 10
_WRAPPED = re.compile(r"""<(.*)>|'(.*)'|"(.*)"|(\d+)\s*\|.*\|""")

# With a decimal point, an exponent or thousands marks, or with zeros past a float's 15 digits.
_MANGLED = re.compile(
    r"\d{6,}[.,]0+|\d(?:[.,]\d+)?[Ee]\+?\d\d?|\d{1,3}(?:[,. ]\d{3}){2,}(?:[.,]0+)?|\d{15}0{1,3}"
)
MANGLED = "an id that a spreadsheet mangled. Format the column as text, and fill it in again."


class Description(TypedDict):
    iri: str
    curie: str | None
    label: str | None
    kind: str


class _Failure(TypedDict):
    term: str
    reason: str
    matches: list[Description]


class _Strength(NamedTuple):
    """How well a name matches. A smaller tuple is a better match."""

    is_deprecated: bool
    role: int
    differs_in_case: bool


@dataclass(frozen=True)
class Resolved:
    ids: list[int]
    """Distinct, in the order of the request. A punned IRI gives each of its wanted kinds."""
    unresolved: list[str]


@contextmanager
def collected_warnings() -> Iterator[dict[str, None]]:
    """Collects the warnings that `warn` gives inside the block, as the keys of a dict."""
    token = _WARNINGS.set({})
    try:
        yield _WARNINGS.get()
    finally:
        _WARNINGS.reset(token)


def too_many_terms() -> InputError:
    return InputError("too_many_terms", f"A list may have up to {MOST_TERMS:,} terms or lines. Split it.")


def description(stored: StoredOntology, prefixes: Prefixes, term: int | Entity) -> Description:
    """An entity id, or an entity that the ontology need not have, as a reply shows it."""
    entity, entity_id = (term, stored.find(term)) if isinstance(term, Entity) else (stored.entity(term), term)
    label = None if entity_id is None else stored.label(entity_id)
    return Description(iri=entity.iri, curie=prefixes.compress(entity.iri), label=label, kind=entity.kind)


class Terms(TermSearch):
    def describe(self, term: int | Entity) -> Description:
        return description(self.ontology, self.prefixes, term)

    def describe_all(self, ids: Array) -> list[Description]:
        stored, compress = self.ontology, self.prefixes.compress
        iris, kinds = map(bytes.decode, stored.iris.encoded_at(ids)), stored.kinds[ids].tolist()
        return [
            {"iri": iri, "curie": compress(iri), "label": label, "kind": _KINDS[kind]}
            for iri, label, kind in zip(iris, map(stored.label, ids.tolist()), kinds, strict=True)
        ]

    def title(self, entity_id: int) -> str:
        """The term as a sentence names it."""
        return _title(self.describe(entity_id))

    def meanings(self, term: str, kinds: Kinds = None, *, follow_merges: bool = True) -> list[int]:
        """The entities that match a term best. If they have more than one IRI, the term is ambiguous."""
        found = self._best_matches(term.strip().removeprefix("\ufeff"), kinds)
        successor = self.merged_into(found[0]) if self._is_one_term(found) else None
        if successor is None:
            return found
        outcome = "which stands in for it" if follow_merges else "so it has no axioms of its own"
        warn(f"{self.title(found[0])} was merged into {self.title(successor)}, {outcome}.")
        return [successor] if follow_merges else found

    def resolve(
        self, terms: Iterable[str], kinds: Kinds = None, *, force: bool = False, follow_merges: bool = True
    ) -> Resolved:
        """Raises an error that names the unknown or ambiguous terms, unless `force` is set."""
        distinct = dict.fromkeys(filter(str.strip, terms))
        if len(distinct) > MOST_TERMS:
            raise too_many_terms()
        ids: dict[int, None] = {}
        failed: dict[str, list[int]] = {}
        for term in distinct:
            meanings = self.meanings(term, kinds, follow_merges=follow_merges)
            if self._is_one_term(meanings):
                ids.update(dict.fromkeys(meanings))
                # A fragment, which takes terms as they are, lists its deprecated ones itself.
                if follow_merges and self.ontology.deprecated[meanings[0]]:
                    instead = ", ".join(map(_title, self.replacements(meanings[0])))
                    outcome = f", and replaced by {instead}" if instead else ""
                    warn(f"{self.title(meanings[0])} is deprecated{outcome}.")
                continue
            failed[term] = meanings
            if len(failed) > _MOST_FAILURES and not force:
                break
        if failed and not force:
            raise self._refusal(failed, kinds)
        return Resolved(list(ids), list(failed))

    def replacements(
        self, term: int | str, properties: Iterable[str] = REPLACING_PROPERTIES
    ) -> list[Description]:
        """The successors of a deprecated entity, or of a retired IRI. They may lie in another ontology."""
        kind = Class if isinstance(term, str) else type(self.ontology.entity(term))
        return [
            self.describe(ids[0] if (ids := self._by_id(value, None)) else kind(self.prefixes.iri(value)))
            for value in self.ontology.values(term, properties)
        ]

    def merged_into(self, entity_id: int) -> int | None:
        """The term that has this one's id as an alternative id, at the end of any chain of merges."""
        if not self.ontology.deprecated[entity_id]:
            return None
        chain = closure([entity_id], lambda level: self._merge_targets(level[0]))
        return chain[-1] if len(chain) > 1 else None

    def resolve_one(self, term: str, kinds: Kinds = None) -> int:
        """The id of one term. For a punned IRI, its first kind in the order of `ENTITY_TYPES`."""
        ids = self.resolve([term], kinds).ids
        if not ids:
            raise self._refusal({term: []}, kinds)
        return ids[0]

    def _merge_targets(self, entity_id: int) -> list[int]:
        stored, term = self.ontology, self.describe(entity_id)
        if not stored.deprecated[entity_id]:
            return []
        if TERMS_MERGED in stored.values(entity_id, [OBSOLESCENCE_REASON]):
            targets = [
                i for each in self.replacements(entity_id) for i in self._entities(each["iri"], None)[:1]
            ]
        else:
            former = term["curie"] or term["iri"]
            holders = {name.subject for name in self.alike(former) if name.role == Role.CODE}
            targets = [each for each in holders if former in stored.values(each, [ALTERNATIVE_ID])]
        return targets if len(targets) == 1 else []

    def _is_one_term(self, entity_ids: list[int]) -> bool:
        return len({self.ontology.subjects[entity_id] for entity_id in entity_ids}) == 1

    def _best_matches(self, term: str, kinds: Kinds) -> list[int]:
        if found := self._by_id(term, kinds):
            return found
        spelling = _spelling(term)
        candidates = [
            (self._strength(name, term), entity_id)
            for name in self.alike(term)
            if _has_spelling(name, spelling)
            for entity_id in self._entities(self.ontology.iris[name.subject], kinds)
        ]
        if not candidates:
            wrapped = _WRAPPED.fullmatch(term)
            inner = wrapped and wrapped[wrapped.lastindex or 0].strip()
            return self._best_matches(inner, kinds) if inner and not _WRAPPED.fullmatch(inner) else []
        best = min(candidates)[0]
        found = [entity_id for strength, entity_id in candidates if strength == best]
        if best.role == Role.SYNONYM:
            # A related, broad or narrow synonym is a weak match, so a deprecated term's label ties with it.
            rivals = [entity_id for strength, entity_id in candidates if strength.role < Role.SYNONYM]
            found += [rival for rival in rivals if self.merged_into(rival) not in found]
        elif (
            ":" in term
            and self._is_one_term(found)
            and term in self.ontology.values(found[0], [ALTERNATIVE_ID])
        ):
            warn(f"{term} was merged into {self.title(found[0])}, which stands in for it.")
        return sorted(set(found))

    def _by_id(self, term: str, kinds: Kinds) -> list[int]:
        candidates = (self._entities(iri, kinds) for iri in (term, *self.prefixes.expansions(term)))
        return next(filter(None, candidates), [])

    def _entities(self, iri: str, kinds: Kinds) -> list[int]:
        ids = self.ontology.iris.equal_to(iri)
        return list(ids) if kinds is None else [i for i in ids if type(self.ontology.entity(i)) in kinds]

    def _strength(self, name: Name, term: str) -> _Strength:
        # A local name or a code matches as well as a label. If they disagree, the term is ambiguous.
        role = Role.LABEL if name.role in (Role.LOCAL_NAME, Role.CODE) else name.role
        # Nearly every ontology has a property whose local name is `label`, `comment` or `id`.
        if name.role == Role.LOCAL_NAME and self.ontology.is_kind(name.subject, AnnotationProperty):
            role = Role.SPELLED_OUT
        return _Strength(bool(self.ontology.deprecated[name.subject]), role, name.text != term)

    def _refusal(self, failed: dict[str, list[int]], kinds: Kinds) -> InputError:
        entries = [
            self._failure(term, meanings, kinds, place < _TERMS_WITH_NEAR_MATCHES)
            for place, (term, meanings) in enumerate(list(failed.items())[:_MOST_FAILURES])
        ]
        sentences = [_sentence(entry) for entry in entries[:_TERMS_IN_DETAIL]]
        if len(entries) > _TERMS_IN_DETAIL:
            sentences.append(f"{len(entries) - _TERMS_IN_DETAIL} more are listed under `terms`.")
        if len(failed) > _MOST_FAILURES:
            sentences.append("There are others too: is this the right ontology?")
        way_out = 'Use an IRI or CURIE or, for a list of terms, set "force": true to go on without them.'
        return InputError("unresolved_terms", " ".join([*sentences, way_out]), terms=entries)

    def _failure(self, term: str, meanings: list[int], kinds: Kinds, suggest: bool) -> _Failure:
        reason, matches = "ambiguous", meanings[:_MOST_MATCHES]
        if not meanings:
            reason, matches = "wrong_kind", self.meanings(term)[:_MOST_MATCHES]
        if not matches and is_mangled(term.strip()):
            reason = "mangled"
        elif not matches and any(
            map(self.ontology.excluded.equal_to, (term, *self.prefixes.expansions(term)))
        ):
            reason = "excluded"
        elif not matches:
            near = self.search(term[:_LONGEST_QUOTE], kinds).entities if suggest else NO_IDS
            reason, matches = "unknown", near[:_NEAR_MATCHES].tolist()
        return _Failure(term=term[:LONGEST_LABEL], reason=reason, matches=list(map(self.describe, matches)))


def is_mangled(text: str) -> bool:
    """Whether it is a long id after a spreadsheet took it for a number."""
    return bool(_MANGLED.fullmatch(text))


def warn(text: str) -> None:
    """Adds to the innermost `collected_warnings`."""
    _WARNINGS.get({})[text] = None


def _spelling(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _has_spelling(name: Name, spelling: str) -> bool:
    # An OBO id is its local name with a colon, whatever its namespace or letter case.
    own = _spelling(name.text)
    return own == spelling or (name.role == Role.LOCAL_NAME and own == spelling.replace(":", "_"))


def _title(term: Description) -> str:
    id = term["curie"] or term["iri"]
    return f"{term['label'][:_LONGEST_QUOTE]} ({id})" if term["label"] else id


def _sentence(entry: _Failure) -> str:
    matches = entry["matches"][:_NEAR_MATCHES]
    shown = ", ".join(map(_title, matches))
    term = f'"{entry["term"][:_LONGEST_QUOTE]}"'
    match entry["reason"]:
        case "ambiguous":
            return f"{term} is ambiguous: it may mean {shown}."
        case "wrong_kind":
            return f"{term} is of kind {matches[0]['kind']}, which cannot be used here."
        case "excluded":
            return f"{term} is excluded from the source."
        case "mangled":
            return f"{term} is {MANGLED}"
        case _:
            return f"{term} is unknown; near matches: {shown}." if matches else f"{term} is unknown."
