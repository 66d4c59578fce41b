"""Turns the terms of a request into entities, and entities into the terms of a reply."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypedDict

from ontocarve.owl.errors import InputError
from ontocarve.owl.expressions import Entity
from ontocarve.owl.name_index import Role
from ontocarve.owl.search import Kinds, Name, TermSearch

_NEAR_MATCHES = 5
_TERMS_WITH_NEAR_MATCHES = 200
_TERMS_IN_DETAIL = 10
_WRAPPED = re.compile(r"""<(.*)>|'(.*)'|"(.*)"|(\d+)\s*\|.*\|""")


class Description(TypedDict):
    iri: str
    curie: str | None
    label: str | None
    kind: str


@dataclass(frozen=True)
class Resolved:
    ids: list[int]
    """Distinct, in the order of the request. A punned IRI gives each of its wanted kinds."""
    unresolved: list[str]


class Terms(TermSearch):
    def describe(self, term: int | Entity) -> Description:
        """An entity id, or an entity that the ontology need not have, as a reply shows it."""
        if isinstance(term, Entity):
            entity, entity_id = term, self.ontology.find(term)
        else:
            entity, entity_id = self.ontology.entity(term), term
        label = None if entity_id is None else self.ontology.label(entity_id)
        return Description(
            iri=entity.iri, curie=self.prefixes.compress(entity.iri), label=label, kind=entity.kind
        )

    def meanings(self, term: str, kinds: Kinds = None) -> list[int]:
        """The entities with the best claim to a term. More than one IRI among them makes it ambiguous."""
        term = term.strip().removeprefix("\ufeff")
        for iri in (term, *self.prefixes.expansions(term)):
            if found := self._entities(iri, kinds):
                return found
        spelling = _spelling(term)
        names = [name for name in self.alike(term) if _is_spelt(name, spelling)]
        claims = [
            (self._claim(name, term), entity_id)
            for name in names
            for entity_id in self._entities(self.ontology.iris[name.subject], kinds)
        ]
        if claims:
            best = min(claims)[0]
            return sorted({entity_id for claim, entity_id in claims if claim == best})
        wrapped = _WRAPPED.fullmatch(term)
        inner = wrapped and wrapped[wrapped.lastindex or 0]
        return self.meanings(inner, kinds) if inner and not _WRAPPED.fullmatch(inner) else []

    def resolve(self, terms: Iterable[str], kinds: Kinds = None, *, force: bool = False) -> Resolved:
        """Raises an error that names every unknown or ambiguous term, unless `force` is set."""
        ids: dict[int, None] = {}
        failed: dict[str, list[int]] = {}
        for term in filter(str.strip, terms):
            meanings = self.meanings(term, kinds)
            if len({self.ontology.subjects[entity_id] for entity_id in meanings}) == 1:
                ids.update(dict.fromkeys(meanings))
            else:
                failed[term] = meanings
        if failed and not force:
            raise self._refusal(failed, kinds)
        return Resolved(list(ids), list(failed))

    def resolve_one(self, term: str, kinds: Kinds = None) -> int:
        """Of a punned IRI's kinds, the first in `ENTITY_TYPES`."""
        ids = self.resolve([term], kinds).ids
        if not ids:
            raise self._refusal({term: []}, kinds)
        return ids[0]

    def _entities(self, iri: str, kinds: Kinds) -> list[int]:
        ids = self.ontology.iris.equal_to(iri)
        return list(ids) if kinds is None else [i for i in ids if type(self.ontology.entity(i)) in kinds]

    def _claim(self, name: Name, term: str) -> tuple[bool, int, bool]:
        # A local name is as strong as a label: where they point apart, only the caller knows.
        role = Role.LABEL if name.role == Role.LOCAL_NAME else name.role
        return bool(self.ontology.deprecated[name.subject]), role, name.text != term

    def _refusal(self, failed: dict[str, list[int]], kinds: Kinds) -> InputError:
        entries = [
            self._failure(term, meanings, kinds, place < _TERMS_WITH_NEAR_MATCHES)
            for place, (term, meanings) in enumerate(failed.items())
        ]
        sentences = [_sentence(entry) for entry in entries[:_TERMS_IN_DETAIL]]
        if len(entries) > _TERMS_IN_DETAIL:
            sentences.append(f"{len(entries) - _TERMS_IN_DETAIL} more are listed under `terms`.")
        way_out = 'Use an IRI or CURIE or, for a list of terms, set "force": true to go on without them.'
        return InputError("unresolved_terms", " ".join([*sentences, way_out]), terms=entries)

    def _failure(self, term: str, meanings: list[int], kinds: Kinds, suggest: bool) -> dict[str, Any]:
        reason, matches = "ambiguous", meanings
        if not meanings:
            reason, matches = "wrong_kind", self.meanings(term)
        if not matches:
            reason, matches = "unknown", self.near(term, kinds, _NEAR_MATCHES) if suggest else []
        return {"term": term, "reason": reason, "matches": [self.describe(match) for match in matches]}


def _spelling(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _is_spelt(name: Name, spelling: str) -> bool:
    # An OBO id is its local name with a colon, whatever its namespace or letter case.
    own = _spelling(name.text)
    return own == spelling or (name.role == Role.LOCAL_NAME and own == spelling.replace(":", "_"))


def _sentence(entry: dict[str, Any]) -> str:
    matches = entry["matches"][:_NEAR_MATCHES]
    shown = ", ".join(" ".join(filter(None, (m["label"], f"({m['curie'] or m['iri']})"))) for m in matches)
    term = f'"{entry["term"][:200]}"'
    match entry["reason"]:
        case "ambiguous":
            return f"{term} is ambiguous: it may mean {shown}."
        case "wrong_kind":
            return f"{term} is of kind {matches[0]['kind']}, which cannot be used here."
        case _:
            return f"{term} is unknown; near matches: {shown}." if matches else f"{term} is unknown."
