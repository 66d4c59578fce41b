"""Each flag of `robot extract`, through both programs, and ROBOT's other spellings."""

import io
import sys
from pathlib import Path

import pytest

from ontocarve.formats.reading import read_upload
from ontocarve.owl import axioms as ax
from ontocarve.owl.vocabulary import OBO, RDFS, is_reserved
from tests.oracles.robot import robot

FILES = {
    "zoo.ofn": f"""Prefix(:=<{OBO}ZOO_>) Ontology(<{OBO}zoo.owl> <{OBO}zoo/1/zoo.owl>
        Annotation(rdfs:comment "a zoo")
        SubClassOf(:Kitten :Cat) SubClassOf(:Cat :Feline) SubClassOf(:Feline :Mammal) SubClassOf(:Dog :Mammal)
        SubClassOf(:Mammal :Animal) SubClassOf(:Feline ObjectSomeValuesFrom(:has :Claw))
        EquivalentClasses(:Mascot ObjectOneOf(:tom)) SubClassOf(:Cat ObjectHasValue(:likes :jerry))
        ClassAssertion(:Cat :tom) ClassAssertion(:Dog :rex) ObjectPropertyAssertion(:likes :tom :rex)
        SubClassOf(<http://xmlns.com/foaf/0.1/Person> <http://www.w3.org/ns/prov#Agent>)
        SubClassOf(<http://purl.org/dc/terms/Agent> :Animal)
        SubClassOf(<http://purl.org/dc/elements/1.1/Agent> :Dog))""",
    "top.ofn": f"Ontology(<urn:top> Import(<{OBO}zoo.owl>) SubClassOf(<{OBO}ZOO_Lion> <{OBO}ZOO_Cat>))",
    "local.xml": f"""<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
        <uri name="{OBO}zoo.owl" uri="zoo.ofn"/></catalog>""",
    "cat.txt": "obo:ZOO_Cat # a comment\n",
    "mammal.txt": "obo:ZOO_Mammal\n",
    "sources.csv": "term,source\nobo:ZOO_Cat,RO\nobo:ZOO_Feline,http://example.org/x.owl\n",
    "z.json": f'{{"@context": {{"z": "{OBO}ZOO_"}}}}',
}
CAT = "extract -i zoo.ofn -m BOT -t obo:ZOO_Cat"
LINES = [
    *(
        f"extract --input zoo.ofn --method {m} --term-file cat.txt --term obo:ZOO_Mammal"
        for m in ("BOT", "TOP", "STAR", "subset")
    ),
    "extract -i zoo.ofn -m MIREOT -l obo:ZOO_Kitten -u obo:ZOO_Mammal",
    "extract -i zoo.ofn -m MIREOT -L cat.txt -U mammal.txt",
    "extract -i zoo.ofn -m MIREOT -b obo:ZOO_Feline -O urn:branch",
    "extract -i zoo.ofn -m MIREOT -B mammal.txt -O urn:branch",
    *(f"{CAT} -t obo:ZOO_Mascot --individuals {value}" for value in ("minimal", "definitions", "exclude")),
    f"{CAT} -n exclude --intermediates none",
    "extract -i zoo.ofn -m MIREOT -l obo:ZOO_Kitten -u obo:ZOO_Animal -N minimal",
    *(
        f"--catalog local.xml extract -i top.ofn -m BOT -t obo:ZOO_Lion -M {value}"
        for value in ("include", "exclude")
    ),
    f"{CAT} -c true -O urn:out --force true -t obo:ZOO_None",
    f"{CAT} -a true -s sources.csv",
    f"-vvv --prefix z:_{OBO}ZOO_ extract -i zoo.ofn -m BOT -t z:Dog -n exclude",
    "extract -v -P z.json -i zoo.ofn -m BOT -t z:Dog -n exclude",
    f"extract --add-prefix z:_{OBO}ZOO_ -i zoo.ofn -m BOT -t z:Dog -n exclude --strict -x",
    "--add-prefixes z.json extract -i zoo.ofn -m BOT -t z:Dog -n exclude",
    "extract -i zoo.ofn -m BOT -t foaf:Person -t dc:Agent -n exclude",
]


@pytest.fixture(autouse=True)
def files(ontocarve):
    for name, text in FILES.items():
        Path(name).write_text(text)


def compared(name):
    found = read_upload(Path(name)).documents[0]
    sources = {
        axiom
        for axiom in found.axioms
        if isinstance(axiom, ax.AnnotationAssertion)
        if axiom.property.iri == RDFS + "isDefinedBy" and not is_reserved(axiom.subject)
    }
    header = [note for note in found.annotations if not note.value.text.startswith("Ontocarve")]
    return {axiom for axiom in found.axioms if isinstance(axiom, ax.LogicalAxiom)}, sources, header, found.iri


@pytest.mark.slow
@pytest.mark.parametrize("line", LINES)
def test_both_programs_agree(ontocarve, line):
    words = [word.replace(":_", ": ") for word in line.split()]
    robot(Path(), *words, "-o", "robot.owl")
    outcome = ontocarve(*words, "-o", "ours.owl")
    assert outcome.code == 0, outcome.err
    *content, iri = compared("robot.owl")
    # ROBOT gives a branch no IRI, even if it is asked to.
    assert compared("ours.owl") == (*content, "urn:branch" if "urn:branch" in words else iri)
    assert content[0]


def test_prefixes_entities_and_versions_reach_the_file(ontocarve):
    header = ("--add-prefix", "a: http://a/", "--version-iri", "urn:v2")
    assert ontocarve("-x", *CAT.split(), *header, "-o", "m.owl", "-o", "m.ttl").code == 0
    assert "@prefix a: <http://a/>" in Path("m.ttl").read_text()
    assert 'rdf:about="&obo;ZOO_Cat"' in Path("m.owl").read_text()
    short, plain = (read_upload(Path(name)).documents[0] for name in ("m.owl", "m.ttl"))
    assert (set(short.axioms), short.version_iri) == (set(plain.axioms), "urn:v2")
    assert OBO + "zoo/1/zoo.owl" in [note.value for note in short.annotations]


@pytest.mark.parametrize(("line", "name"), [("-i - -T cat.txt", "zoo.ofn"), ("-i zoo.ofn -T -", "cat.txt")])
def test_a_dash_is_standard_input(ontocarve, monkeypatch, line, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES[name].encode())))
    assert "SubClassOf(:Cat :Feline)" in ontocarve("extract", "-m", "BOT", *line.split(), "-o", "-").out


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("merge -i zoo.ofn", 2, "--input once for each file"),
        (f"{CAT} annotate --ontology-iri urn:x", 2, "--version-iri"),
        ("extract -I urn:zoo -t Cat", 2, "Download it"),
        (f"{CAT} --input-format obo", 1, "ofn, not obo"),
        (f"{CAT} --input-format ofn", 0, "SubClassOf"),
        ("extract --strict -i loose.ttl -t urn:a", 1, "Misspelt?"),
        ("extract -i loose.ttl -t urn:a", 0, "Misspelt?"),
        ("extract -i loose.ttl -t urn:a -n exclude", 0, "consequence-exact"),
        (f"{CAT} -t obo:ZOO_None -vvv", 3, "Traceback"),
        ("extract -h", 0, "--term-file"),
        ("-V", 0, "ontocarve "),
    ],
)
def test_what_the_command_says(ontocarve, line, code, said):
    Path("loose.ttl").write_text(f"<urn:a> a <{RDFS}Class> ; <{RDFS}subclassOf> <urn:b> .")
    outcome = ontocarve(*line.split())
    assert (outcome.code, said in outcome.out + outcome.err) == (code, True), outcome.err
