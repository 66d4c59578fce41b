"""Classifications of small ontologies, and random ontologies that use all of EL."""

from random import Random

from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from ontocarve.reasoning.el.classifying import classify

NS = "http://example.org/el#"
CLASSES = [ex.Class(f"{NS}C{number}") for number in range(9)]
ROLES = [ex.ObjectProperty(f"{NS}r{number}") for number in range(4)]
INDIVIDUALS = [ex.NamedIndividual(f"{NS}i{number}") for number in range(3)]


def classified(path, axioms):
    store_ontology(path, [Ontology(axioms=list(axioms))])
    return classify(StoredOntology(path))


def named(classification, ids):
    return set(map(classification.stored.entity, ids.tolist()))


def random_concept(random, depth=2, individuals=True):
    roll = random.random()
    if depth == 0 or roll < 0.4:
        return ex.THING if roll < 0.02 else random.choice(CLASSES)
    if roll < 0.6:
        return ex.ObjectIntersectionOf(tuple(random_concept(random, depth - 1, individuals) for _ in "ab"))
    if roll < 0.64 and individuals:
        return ex.ObjectHasValue(random.choice(ROLES), random.choice(INDIVIDUALS))
    return ex.ObjectSomeValuesFrom(random.choice(ROLES), random_concept(random, depth - 1, individuals))


def random_el(seed, size=16, individuals=True):
    """A role is implied only by itself and by earlier ones, so chains are regular."""
    random = Random(f"EL {seed}")

    def concept(depth=2):
        return random_concept(random, depth, individuals)

    def name():
        return random.choice(CLASSES)

    def role_axiom():
        place = random.randrange(1, len(ROLES))
        s, (q, r) = ROLES[place], random.choices(ROLES[:place], k=2)
        chains = [ax.SubObjectPropertyOf(ax.ObjectPropertyChain(c), s) for c in ((q, r), (s, r), (r, s))]
        rare = ax.ReflexiveObjectProperty(s) if random.random() < 0.3 else ax.SubObjectPropertyOf(r, s)
        return random.choice([*chains, ax.SubObjectPropertyOf(r, s), ax.TransitiveObjectProperty(r), rare])

    makers = {
        lambda: ax.SubClassOf(name(), ex.ObjectSomeValuesFrom(random.choice(ROLES), concept(1))): 12,
        lambda: ax.SubClassOf(name(), concept()): 4,
        lambda: ax.SubClassOf(concept(), concept(1)): 3,
        lambda: ax.EquivalentClasses((name(), concept())): 3,
        role_axiom: 6,
        lambda: ax.DisjointClasses((name(), concept(1))): 0.7,
        lambda: ax.ObjectPropertyDomain(random.choice(ROLES), name()): 0.7,
        lambda: ax.ObjectPropertyRange(random.choice(ROLES), name()): 0.7,
        lambda: ax.ClassAssertion(concept(1), random.choice(INDIVIDUALS)): individuals,
        lambda: ax.ObjectPropertyAssertion(
            random.choice(ROLES), *random.choices(INDIVIDUALS, k=2)
        ): individuals,
    }
    entities = [*CLASSES, *ROLES, *INDIVIDUALS * individuals]
    chosen = random.choices(list(makers), list(makers.values()), k=size)
    return [*map(ax.Declaration, entities), *(make() for make in chosen)]
