"""Random forgetting problems, and ways to read their results."""

from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from ontocarve.extraction.index import LocalityIndex
from ontocarve.forgetting import interpolants
from ontocarve.forgetting.opaque import renamed
from ontocarve.formats.functional import parse
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl import rules
from ontocarve.owl.ontology import Ontology
from ontocarve.owl.signature import parts, signature
from ontocarve.owl.stored import StoredOntology
from ontocarve.owl.storing import store_ontology
from tests.random_ontologies import NAMESPACE, random_ontology

EXAMPLES = "http://example.org/t#"
FORGETTABLE = (ex.Class, ex.ObjectProperty, ex.DataProperty)
BEYOND_TABLES = (ex.DataProperty, ex.Datatype, ex.AnonymousIndividual, ex.Literal, rules.BuiltInAtom)


def problem(seed, profile, *, size=None, classes=5, leave_out=(rules.BuiltInAtom,)):
    """Axioms and the names to keep. Every other problem keeps all its properties."""
    random = Random(f"problem {profile} {seed}")
    drawn = random_ontology(seed, profile, size=size or random.randint(3, 9), classes=classes).axioms
    axioms = [
        axiom
        for axiom in drawn
        if isinstance(axiom, ax.LogicalAxiom)
        and not any(isinstance(part, leave_out) for part in parts(axiom))
    ]
    share_of_properties = 1 if seed % 2 else 0.6
    kept = {
        name
        for name in names_in(axioms)
        if random.random() < (0.55 if isinstance(name, ex.Class) else share_of_properties)
    }
    return axioms, kept


def contested_problem(seed, profile):
    """A class to forget stands in one existential and its complement in another, which stalls exact steps."""
    axioms, _ = problem(seed, profile, size=4)
    random = Random(f"contest {seed}")
    contested, *others = [ex.Class(f"{NAMESPACE}C{number}") for number in range(5)]
    roles = [ex.ObjectProperty(f"{NAMESPACE}r{number}") for number in range(2)]
    for filler in (contested, ex.ObjectComplementOf(contested)):
        axioms.append(
            ax.SubClassOf(random.choice(others), ex.ObjectSomeValuesFrom(random.choice(roles), filler))
        )
    axioms += [
        ax.SubClassOf(random.choice(others), contested),
        ax.SubClassOf(contested, random.choice(others)),
    ]
    if profile == "SROIQ" and random.random() < 0.5:
        axioms.append(ax.FunctionalObjectProperty(random.choice(roles)))
    return axioms, set(names_in(axioms)) - {contested}


def interpolate(axioms, kept, allow_helpers=True, **options):
    """The whole interpolant, with places among the axioms for its sources."""
    with TemporaryDirectory() as folder:
        store_ontology(Path(folder, "source"), [Ontology(axioms=[*axioms, *map(ax.Declaration, kept)])])
        stored = StoredOntology(Path(folder, "source"))
    chosen = interpolants.Options(allow_helpers, **options)
    _, stated, derived = interpolants.interpolate(LocalityIndex.build(stored), stored.find_all(kept), chosen)
    place_of = {ax.bare(axiom): place for place, axiom in enumerate(axioms)}
    places = [place_of[axiom] for axiom in stored.axioms()]
    sources = {axiom: (place_of[axiom],) for axiom in stored.axioms(stated)}
    sources |= {a: ids and tuple(sorted(places[i] for i in ids)) for a, ids in derived.sources.items()}
    return replace(derived, sources=sources)


def axioms_of(text):
    return parse(f"Prefix(:=<{EXAMPLES}>) Ontology({text})").axioms


def forget(text, keep, **options):
    """The interpolant of axioms in functional syntax, for local names parted by spaces."""
    axioms = axioms_of(text)
    kept = [name for name in names_in(axioms) if name.iri.removeprefix(EXAMPLES) in keep.split()]
    return interpolate(axioms, kept, **options)


def names_in(axioms):
    named = (name for name in signature(axioms) if isinstance(name, FORGETTABLE))
    return sorted((name for name in named if not name.built_in), key=repr)


def meaning(interpolant, axiom):
    """The axiom with each helper read as what it stands for."""
    return renamed(axiom, interpolant.helpers)
