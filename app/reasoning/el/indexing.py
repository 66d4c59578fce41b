"""The tables of a normal form, indexed for saturation."""

from dataclasses import dataclass

import numpy as np

from ontocarve.owl import expressions as ex
from ontocarve.owl.arrays import NO_IDS, Array, Ragged, offsets_of, paired, stable_order, unpaired
from ontocarve.owl.code import numbering
from ontocarve.reasoning.el.normal_form import NormalForm, Table
from ontocarve.reasoning.el.roles import RoleBox
from ontocarve.reasoning.el.saturation import Rules


@dataclass(frozen=True)
class Index:
    rules: Rules
    atoms: Array
    """By atom of the normal form, its number in `rules`. Entities, ⊤ and ⊥ keep theirs."""
    role_nodes: Array
    """By role number, sorted."""
    role_box: RoleBox


def index(form: NormalForm, wanted: Array = NO_IDS) -> Index:
    """`wanted` are atoms that need a number even if no rule has them."""
    form.finish()
    role_nodes, role_box = _role_box(form)
    roles, fillers, existentials = _existentials(form, role_nodes, role_box)
    reading, readers, steps, state_atoms = _readers(form, role_nodes, role_box)
    conjunctions = np.flatnonzero(form.conjunctions)
    operands = form.nodes.operands(conjunctions)
    subs, sups = form.told.columns()
    members, groups = form.disjoint.columns()

    used = np.zeros(form.atom_count, np.bool_)
    used[: form.nodes.bottom + 1] = True
    for atoms in (wanted, fillers, existentials, reading, state_atoms, conjunctions, operands.values):
        used[atoms] = True
    used[subs] = used[sups] = used[members] = True
    number, count = (used.cumsum() - 1).astype(np.int32), int(used.sum())

    def under(atoms: Array, values: Array) -> tuple[Array, Array]:
        order = stable_order(number[atoms])
        return offsets_of(np.bincount(number[atoms], minlength=count)).astype(np.int32), values[order]

    def by_existential(values: Array) -> Array:
        column = np.full(count, -1, np.int32)
        column[number[existentials]] = values
        return column

    subs, sups, _ = distinct_pairs(subs, sups)
    rarest, second = _rarest(operands)
    rules = Rules(
        form.nodes.top,
        form.nodes.bottom,
        *under(subs, number[sups]),
        *under(rarest, number[np.column_stack((conjunctions, second))]),
        *under(conjunctions[operands.rows()], number[operands.values]),
        *under(members, np.unique(groups, return_inverse=True)[1].astype(np.int32)),
        by_existential(roles),
        by_existential(number[fillers]),
        *under(fillers, number[existentials]),
        *under(reading, readers),
        steps,
        number[state_atoms],
    )
    return Index(rules, number, role_nodes, role_box)


def distinct_pairs(firsts: Array, seconds: Array) -> tuple[Array, Array, Array]:
    """The sorted distinct pairs, and the place of each given pair among them."""
    pairs, places = np.unique(paired(firsts, seconds), return_inverse=True)
    return *unpaired(pairs), places


def _role_box(form: NormalForm) -> tuple[Array, RoleBox]:
    nodes = form.nodes
    kinds = (
        nodes.entities(ex.ObjectProperty),
        nodes.entities(ex.DataProperty),
        nodes.of_type(ex.ObjectInverseOf),
    )
    role_nodes = np.sort(np.concatenate(kinds))
    number = {node: place for place, node in enumerate(role_nodes.tolist())}
    inclusions = [(tuple(number[r] for r in chain), number[s]) for chain, s in form.role_inclusions]
    for universal in nodes.named(ex.TOP_OBJECT_PROPERTY).tolist():
        top = number[universal]
        inclusions += [((number[r],), top) for r in kinds[0].tolist()] + [((), top), ((top, top), top)]
        if universal in form.existentials.columns()[0]:
            # ⊤ ⊑ ∃U.{a}
            form.links.add(nodes.top, universal, nodes.entities(ex.NamedIndividual), -1)
    role_box = RoleBox(len(role_nodes), inclusions)
    if not role_box.regular:
        for (chain, _), roots in form.role_inclusions.items():
            form.outside[roots] |= len(chain) > 1
    return role_nodes, role_box


def _existentials(form: NormalForm, role_nodes: Array, role_box: RoleBox) -> tuple[Array, Array, Array]:
    """The role, filler and atom of each distinct ∃r.Y on a right side, where Y takes in r's ranges."""
    ranges: list[set[int]] = [set() for _ in role_nodes]
    properties, atoms = form.ranges.columns()
    for role, atom in zip(role_nodes.searchsorted(properties).tolist(), atoms.tolist(), strict=True):
        for lower in role_box.sub_roles(role):
            ranges[lower] |= {atom} - {form.nodes.top}
        if role in role_box.reflexive:
            form.told.add(form.nodes.top, [atom])
    # OWL 2 EL lets no chain bring a range that its last property lacks.
    for (chain, upper), stating in form.role_inclusions.items():
        last, whole = role_nodes.searchsorted([(upper, *chain)[-1], upper])
        form.outside[stating] |= not ranges[whole] <= ranges[last]
    numbers = numbering([frozenset[int]()])
    range_of = np.array([numbers[frozenset(each)] for each in ranges], np.int32)
    range_sets = Ragged.of([sorted(each) for each in numbers])

    def narrow(atoms: Array, sets: Array) -> None:
        found = range_sets.take(sets)
        form.told.add(atoms[found.rows()], found.values)

    properties, values = form.assertions.columns()
    narrow(values, range_of[role_nodes.searchsorted(properties)])
    subs, properties, fillers, roots = form.links.columns()
    roles, fillers, places = distinct_pairs(role_nodes.searchsorted(properties), fillers)
    existentials = form.fresh(len(roles))
    form.told.add(subs, existentials[places])
    ranged = range_of[roles] > 0
    # The range holds of the individual itself only if the class has a member, which EL cannot say.
    form.outside[roots[(roots >= 0) & ranged[places]]] = True
    plain, sets, places = distinct_pairs(fillers[ranged], range_of[roles[ranged]])
    narrowed = form.fresh(len(plain))
    form.told.add(narrowed, plain)
    narrow(narrowed, sets)
    fillers[ranged] = narrowed[places]
    return roles, fillers, existentials


def _readers(form: NormalForm, role_nodes: Array, role_box: RoleBox) -> tuple[Array, Array, Array, Array]:
    """A copy of the automaton of s for each ∃s.C on a left side, as `Rules` describes it."""
    properties, fillers, atoms = form.existentials.columns()
    atoms, first = np.unique(atoms, return_index=True)
    roles, fillers = role_nodes.searchsorted(properties[first]), fillers[first]
    rows, state_atoms, tables = Table(3), [NO_IDS], [np.empty((0, role_box.count), np.int32)]
    first_state = base = 0
    for role in np.unique(roles).tolist():
        automaton, at = role_box.automaton(role), np.flatnonzero(roles == role)
        table = automaton.table(role_box.count)
        states = form.fresh(len(at) * len(table)).reshape(len(at), -1)
        if len(automaton.accepting) == 1:
            states[:, automaton.accepting[0]] = atoms[at]
        else:
            form.told.add(states[:, automaton.accepting].ravel(), atoms[at].repeat(len(automaton.accepting)))
        if 0 in automaton.accepting:
            form.told.add(fillers[at], atoms[at])
        bases = base + len(table) * np.arange(len(at))
        rows.add(fillers[at], first_state, bases)
        for state in np.intersect1d(table, np.flatnonzero((table >= 0).any(axis=1))).tolist():
            rows.add(states[:, state], first_state + state, bases)
        state_atoms.append(states.ravel())
        tables.append(table)
        first_state, base = first_state + len(table), base + states.size
    reading, *readers = rows.columns()
    return reading, np.column_stack(readers), np.concatenate(tables), np.concatenate(state_atoms)


def _rarest(operands: Ragged) -> tuple[Array, Array]:
    """Of each conjunction, the two operands that the fewest others share."""
    uses, starts = np.bincount(operands.values)[operands.values], operands.offsets[:-1]
    ordered = operands.values[np.argsort(paired(operands.rows(), uses), kind="stable")]
    return ordered[starts], ordered[np.minimum(starts + 1, operands.offsets[1:] - 1)]
