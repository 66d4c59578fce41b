"""A seeded RF2 release of SNOMED CT's shape, with made-up words and none of its content.

`python -m benchmarks.snomed_like release.zip [classes]` writes one. Ids have no valid check digit.
"""

import io
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, count, product
from pathlib import Path
from random import Random
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

from ontocarve.formats.rf2 import descriptions as terms
from ontocarve.formats.rf2.reader import AXIOM_REFSET, INTERNATIONAL_EDITION, ONTOLOGY_REFSET, ROOT
from ontocarve.owl.vocabulary import SNOMED

CLASSES = 354_000
DATE = "20260101"
MODULE = "900000000000207008"
ROLE_GROUP = "609096000"
ACCEPTABLE = "900000000000549004"

# Semantic tag, share of the classes, and the hierarchies that its attributes point to.
HIERARCHIES = (
    ("body structure", 0.11, ()),
    ("organism", 0.09, ()),
    ("substance", 0.08, ()),
    ("qualifier value", 0.06, ()),
    ("physical object", 0.04, ()),
    ("social concept", 0.02, ()),
    ("product", 0.07, ("substance", "qualifier value")),
    ("finding", 0.33, ("body structure", "qualifier value", "organism", "substance")),
    ("procedure", 0.16, ("qualifier value", "body structure", "physical object", "substance")),
    ("situation", 0.04, ("finding", "procedure")),
)
ATTRIBUTES_PER_RANGE = 10
DEFINED_SHARE = 0.56
"""Of the classes in hierarchies with attributes, which makes a third of all."""
REFSETS = 5


@dataclass(slots=True)
class Concept:
    id: str
    tag: str
    words: list[str]
    parents: list["Concept"] = field(default_factory=list)
    children: list["Concept"] = field(default_factory=list)
    groups: list[list[tuple["Concept", "Concept"]]] = field(default_factory=list)
    """Role groups of (attribute, value)."""
    defined: bool = False


class Terminology:
    def __init__(self, classes: int, seed: int) -> None:
        self.random = Random(seed)
        syllables = [consonant + vowel for consonant in "bcdfghlmnprstv" for vowel in "aeiou"]
        words = self.random.sample(list(product(syllables, repeat=3)), min(max(classes // 5, 200), 300_000))
        self._words = ["".join(word) for word in words]
        self._zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
        self._numbers = count(1_000_000)
        self.root = Concept(ROOT, "root", ["concept"])
        self.top_attribute = Concept("762705008", "attribute", ["attribute"])
        self.attributes: dict[str, list[Concept]] = {}
        self.members: dict[str, list[Concept]] = {}
        for tag, share, ranges in HIERARCHIES:
            self._grow(tag, max(round(share * classes), 3), ranges)
        self.refsets = [self._concept("refset", self.root) for _ in range(REFSETS)]

    def classes(self) -> list[Concept]:
        return [self.root, *self.refsets, *(c for members in self.members.values() for c in members)]

    def properties(self) -> list[Concept]:
        role_group = Concept(ROLE_GROUP, "attribute", ["role", "group"], [self.top_attribute])
        return [self.top_attribute, role_group, *(a for found in self.attributes.values() for a in found)]

    def word(self) -> str:
        return self.random.choices(self._words, cum_weights=self._zipf)[0]

    def _concept(self, tag: str, parent: Concept) -> Concept:
        inherited = [word for word in parent.words[:4] if self.random.random() < 0.8]
        concept = Concept(f"{next(self._numbers)}000", tag, [self.word(), *inherited], [parent])
        parent.children.append(concept)
        return concept

    def _grow(self, tag: str, size: int, ranges: tuple[str, ...]) -> None:
        random = self.random
        members = self.members[tag] = [self._concept(tag, self.root)]
        attributes = self.attributes[tag] = [self._concept("attribute", self.top_attribute)]
        while len(attributes) < ATTRIBUTES_PER_RANGE:
            attributes.append(self._concept("attribute", random.choice(attributes)))
        while len(members) < size:
            # Becoming a sibling favours parents with many children, so most concepts are leaves.
            near = random.choice(members)
            parent = near.parents[0] if near is not members[0] and random.random() < 0.3 else near
            concept = self._concept(tag, parent)
            if parent is not members[0] and random.random() < 0.45:
                cousin = self._below(parent.parents[0], random.randint(1, 2))
                if cousin is not parent and cousin is not concept:
                    concept.parents.append(cousin)
            if ranges and random.random() < 0.9:
                self._describe(concept, ranges)
            members.append(concept)

    def _below(self, concept: Concept, steps: int) -> Concept:
        for _ in range(steps):
            concept = self.random.choice(concept.children or [concept])
        return concept

    def _describe(self, concept: Concept, ranges: tuple[str, ...]) -> None:
        """Narrows the parent's role groups, and adds a value of the concept's own."""
        random = self.random
        concept.groups = [
            [(attribute, self._below(value, random.randint(0, 1))) for attribute, value in group[:2]]
            for group in concept.parents[0].groups[: random.randint(1, 2)]
        ]
        tag = random.choice(ranges)
        # Earlier concepts are more general, and are used as values more often.
        value = self.members[tag][int(len(self.members[tag]) * random.random() ** 2)]
        if not concept.groups or random.random() < 0.2:
            concept.groups.append([])
        concept.groups[-1].append((random.choice(self.attributes[tag]), value))
        concept.words.append(value.words[0])
        concept.defined = random.random() < DEFINED_SHARE / 0.9


def write_release(path: Path, classes: int = CLASSES, seed: int = 0) -> None:
    terminology = Terminology(classes, seed)
    random, concepts = terminology.random, [*terminology.classes(), *terminology.properties()]
    texts = [(concept, *text) for concept in concepts for text in _descriptions(concept, terminology)]

    def members(rows: Iterable[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
        return ((str(UUID(int=random.getrandbits(128))), *row) for row in rows)

    member = "refsetId referencedComponentId"
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        _write_table(
            archive,
            "Terminology/sct2_Concept_Snapshot",
            "definitionStatusId",
            ((c.id, "900000000000073002" if c.defined else "900000000000074008") for c in concepts),
        )
        _write_table(
            archive,
            "Terminology/sct2_Description_Snapshot-en",
            "conceptId languageCode typeId term caseSignificanceId",
            (
                (f"{number}010", concept.id, "en", type_id, term, "900000000000448009")
                for number, (concept, type_id, term, _) in enumerate(texts, 1000)
            ),
        )
        _write_table(
            archive,
            "Refset/Language/der2_cRefset_LanguageSnapshot-en",
            f"{member} acceptabilityId",
            members(
                (dialect, f"{number}010", acceptability)
                for number, (*_, acceptability) in enumerate(texts, 1000)
                for dialect in (terms.US_ENGLISH, terms.GB_ENGLISH)
            ),
        )
        owl, simple = members(_owl_rows(terminology)), members(_refset_rows(terminology))
        _write_table(
            archive, "Terminology/sct2_sRefset_OWLExpressionSnapshot", f"{member} owlExpression", owl
        )
        _write_table(archive, "Refset/Content/der2_Refset_SimpleSnapshot", member, simple)


def _write_table(archive: ZipFile, name: str, columns: str, rows: Iterable[tuple[str, ...]]) -> None:
    entry = archive.open(f"SnomedLike/Snapshot/{name}_INT_{DATE}.txt", "w", force_zip64=True)
    with io.TextIOWrapper(entry, "utf-8", newline="\r\n") as file:
        file.write("\t".join(["id", "effectiveTime", "active", "moduleId", *columns.split()]) + "\n")
        file.writelines("\t".join([id, DATE, "1", MODULE, *cells]) + "\n" for id, *cells in rows)


def _descriptions(concept: Concept, terminology: Terminology) -> Iterator[tuple[str, str, str]]:
    """Each with its type and its acceptability."""
    random, name = terminology.random, " ".join(concept.words).capitalize()
    yield terms.FULLY_SPECIFIED_NAME, f"{name} ({concept.tag})", terms.PREFERRED
    yield terms.SYNONYM, name, terms.PREFERRED
    for _ in range(random.choice((0, 1, 2, 3, 5))):
        words = [*random.sample(concept.words, max(len(concept.words) - 1, 1)), terminology.word()]
        yield terms.SYNONYM, " ".join(words).capitalize(), ACCEPTABLE
    if random.random() < 0.03:
        words = [*concept.words, *(terminology.word() for _ in range(20))]
        yield terms.TEXT_DEFINITION, " ".join(words).capitalize() + ".", terms.PREFERRED


def _all_of(parts: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(parts))
    return f"ObjectIntersectionOf({' '.join(distinct)})" if len(distinct) > 1 else distinct[0]


def _definition(concept: Concept) -> str:
    groups = (
        _all_of(f"ObjectSomeValuesFrom(:{attribute.id} :{value.id})" for attribute, value in group)
        for group in concept.groups
    )
    parents = (f":{parent.id}" for parent in concept.parents)
    return _all_of([*parents, *(f"ObjectSomeValuesFrom(:{ROLE_GROUP} {group})" for group in groups)])


def _owl_rows(terminology: Terminology) -> Iterator[tuple[str, str, str]]:
    yield ONTOLOGY_REFSET, "734146004", f"Prefix(:=<{SNOMED}>)"
    yield ONTOLOGY_REFSET, "734147008", f"Ontology(<{INTERNATIONAL_EDITION}>)"
    top = terminology.top_attribute.id
    yield AXIOM_REFSET, top, f"SubClassOf(:{top} :{ROOT})"
    for attribute in terminology.properties()[1:]:
        yield AXIOM_REFSET, attribute.id, f"SubObjectPropertyOf(:{attribute.id} :{attribute.parents[0].id})"
    for attributes in list(terminology.attributes.values())[:4]:
        # The last attribute has none below it, which keeps the hierarchy regular.
        outer, inner = attributes[-1].id, terminology.attributes["social concept"][-1].id
        yield AXIOM_REFSET, outer, f"SubObjectPropertyOf(ObjectPropertyChain(:{outer} :{inner}) :{outer})"
    yield AXIOM_REFSET, inner, f"TransitiveObjectProperty(:{inner})"
    for concept in terminology.classes()[1:]:
        relation = "EquivalentClasses" if concept.defined else "SubClassOf"
        yield AXIOM_REFSET, concept.id, f"{relation}(:{concept.id} {_definition(concept)})"
        if concept.groups and not concept.defined and terminology.random.random() < 0.005:
            narrower = next((child for child in concept.children if child.groups), None)
            if narrower:
                sufficient = Concept("", "", [], concept.parents, groups=narrower.groups)
                yield AXIOM_REFSET, concept.id, f"SubClassOf({_definition(sufficient)} :{concept.id})"


def _refset_rows(terminology: Terminology) -> Iterator[tuple[str, str]]:
    """Each refset is a topic: a few branches of findings and procedures, and the values that they use."""
    random, pool = terminology.random, [*terminology.members["finding"], *terminology.members["procedure"]]
    for refset in terminology.refsets:
        chosen: dict[str, None] = {}
        while len(chosen) < len(pool) // 100 + 2:
            branch = [random.choice(pool).parents[0]]
            for concept in branch:
                branch += concept.children[: max(200 - len(branch), 0)]
                chosen |= dict.fromkeys(
                    [concept.id, *(v.id for group in concept.groups[:1] for _, v in group)]
                )
        yield from ((refset.id, id) for id in chosen)


if __name__ == "__main__":
    write_release(Path(sys.argv[1]), *map(int, sys.argv[2:]))
