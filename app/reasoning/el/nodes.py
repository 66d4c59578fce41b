"""Axioms as a graph in which equal expressions are one node."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, Ragged
from ontocarve.owl.code import ENTITY, NODE, NODE_CODES, NODE_TYPES, SORT_BITS, SORT_MASK, TUPLE, Encoder
from ontocarve.owl.stored import KIND_CODES, StoredOntology
from ontocarve.reasoning.el.compiled import compiled, ints

_ARITIES = ints(np.array([len(node_type.__struct_fields__) for node_type in NODE_TYPES]))
_NAMED = -1
_BOUNDS = (ex.THING, ex.TOP_DATATYPE, ex.NOTHING)


class Nodes:
    """Some axioms of a stored ontology, then some values held in memory.

    The first nodes are the entities, under their ids in the source. ⊤ and ⊥ follow them.
    """

    def __init__(self, source: StoredOntology | None, axiom_ids: Array | None, values: Sequence[ex.Node]):
        self._source = source
        self._known = source.entity_count if source else 0
        encoder = Encoder()
        more = np.array([token for value in values for token in encoder.encode(value)], np.int32)
        found = {entity: source.find(entity) if source else None for entity in [*encoder.entities, *_BOUNDS]}
        self._entities = [entity for entity, at in found.items() if at is None and entity not in _BOUNDS]
        self._new = {entity: node for node, entity in enumerate(self._entities, self._known)}
        self.entity_count = self._known + len(self._new)
        self.top, self.bottom = self.entity_count, self.entity_count + 1
        """The nodes that stand for owl:Thing and owl:Nothing, whether or not the axioms name those."""
        new_kinds = np.array([KIND_CODES[type(entity)] for entity in self._new], np.uint8)
        self.entity_kinds = np.concatenate((source.kinds, new_kinds)) if source else new_kinds

        entity_nodes, numbers = np.arange(self.bottom + 1), found | self._new
        for entity, node in zip(_BOUNDS, (self.top, self.top, self.bottom), strict=True):
            entity_nodes[self.named(entity)] = numbers[entity] = node
        logic = Ragged.of([]) if source is None else source.logic
        code = (logic if axiom_ids is None else logic.take(axiom_ids)).values
        self._first_text, self._texts = len(source.texts) if source else 0, list(encoder.texts)
        _renumber(more, more & SORT_MASK == ENTITY, [numbers[entity] for entity in encoder.entities])
        _renumber(more, _is_text(more), self._text_numbers(code))
        code = np.concatenate((code, more))
        tokens, offsets, parts, self.roots = _share(ints(code), ints(entity_nodes), _ARITIES)
        self._tokens = np.concatenate((np.full(self.bottom + 1, _NAMED, np.int32), tokens))
        self._parts = Ragged(np.concatenate((np.zeros(self.bottom + 1, np.int32), offsets)), parts)

    def __len__(self) -> int:
        return len(self._tokens)

    def find(self, entity: ex.Entity) -> int | None:
        found = self._source.find(entity) if self._source else None
        return self._new.get(entity) if found is None else found

    def named(self, entity: ex.Entity) -> Array:
        """The entity's node, or none."""
        return NO_IDS if (found := self.find(entity)) is None else np.array([found], np.int32)

    def entity(self, node: int) -> ex.Entity:
        if node >= self.entity_count:
            return ex.THING if node == self.top else ex.NOTHING
        if self._source and node < self._known:
            return self._source.entity(node)
        return self._entities[node - self._known]

    def entities(self, kind: type[ex.Entity]) -> Array:
        return np.flatnonzero(self.entity_kinds == KIND_CODES[kind])

    def of_type(self, node_type: type[ex.Node]) -> Array:
        return np.flatnonzero(self._tokens == NODE_CODES[node_type])

    def by_type(self, nodes: Array) -> list[tuple[type[ex.Node], Array]]:
        """Each type among the nodes, with the places that have it. All names count as `Entity`."""
        tokens = self._tokens[nodes]
        return [
            (
                ex.Entity if token == _NAMED else NODE_TYPES[token >> SORT_BITS],
                np.flatnonzero(tokens == token),
            )
            for token in (np.flatnonzero(np.bincount(tokens - _NAMED)) + _NAMED).tolist()
        ]

    def field(self, nodes: Array, place: int) -> Array:
        return self._parts.values[self._parts.offsets[nodes] + place]

    def operands(self, nodes: Array, place: int = 0) -> Ragged:
        """The members of a field that holds several."""
        return self._parts.take(self.field(nodes, place))

    def texts(self, nodes: Array, place: int) -> list[str]:
        return list(map(cache(self._text), self.field(nodes, place).tolist()))

    def literals(self, nodes: Array) -> list[ex.Literal]:
        return list(map(ex.Literal, *(self.texts(nodes, place) for place in range(3))))

    def _text(self, number: int) -> str:
        if self._source and number < self._first_text:
            return self._source.texts[number]
        return self._texts[number - self._first_text]

    def _text_numbers(self, code: Array) -> list[int]:
        """For the texts of the values. One that the source's code has too keeps its number there."""
        used = np.unique(code[_is_text(code)] >> SORT_BITS).tolist() if self._texts else []
        stated = {self._text(number): number for number in used}
        return [stated.get(text, number) for number, text in enumerate(self._texts, self._first_text)]


def _renumber(code: Array, where: Array, numbers: Sequence[int | None]) -> None:
    code[where] = np.array(numbers, np.int32)[code[where] >> SORT_BITS] << SORT_BITS | code[where] & SORT_MASK


def _is_text(code: Array) -> Array:
    return (code & SORT_MASK > ENTITY) & (code & SORT_MASK < TUPLE)


def _share(code: Array, entity_nodes: Array, arities: Array) -> tuple[Array, Array, Array, Array]:
    inner = np.count_nonzero(code & SORT_MASK >= TUPLE)
    table = np.full(1 << int(2 * inner).bit_length(), -1, np.int32)
    tokens, offsets = np.empty(inner, np.int32), np.zeros(inner + 1, np.int32)
    parts, stack = np.empty(len(code), np.int32), np.empty(len(code), np.int32)
    count, height = _intern(code, entity_nodes, arities, table, tokens, offsets, parts, stack)
    return tokens[:count], offsets[: count + 1], parts[: offsets[count]], stack[:height].copy()


@compiled
def _intern(
    code: Array,
    entity_nodes: Array,
    arities: Array,
    table: Array,
    tokens: Array,
    offsets: Array,
    parts: Array,
    stack: Array,
) -> tuple[int, int]:
    """Runs the postfix code, looking each node up in a hash table. The roots are left on the stack."""
    count = height = 0
    for token in code:
        sort, value = token & SORT_MASK, token >> SORT_BITS
        if sort == ENTITY:
            value = entity_nodes[value]
        elif sort >= TUPLE:
            arity = arities[value] if sort == NODE else value
            height -= arity
            digest = token + 0
            for i in range(arity):
                digest = (digest * 0x1E3779B97F4A7C15 + stack[height + i]) ^ (digest >> 29)
            slot = (digest * 0x1E3779B97F4A7C15 >> 32) & (len(table) - 1)
            while table[slot] >= 0:
                same = tokens[table[slot]] == token
                for i in range(arity):
                    same = same and parts[offsets[table[slot]] + i] == stack[height + i]
                if same:
                    break
                slot = (slot + 1) & (len(table) - 1)
            if table[slot] < 0:
                table[slot], tokens[count], offsets[count + 1] = count, token, offsets[count] + arity
                for i in range(arity):
                    parts[offsets[count] + i] = stack[height + i]
                count += 1
            value = len(entity_nodes) + table[slot]
        stack[height] = value
        height += 1
    return count, height
