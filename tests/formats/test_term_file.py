import csv
import doctest
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocarve.formats import term_file
from ontocarve.formats.term_file import read_terms
from ontocarve.owl.errors import InputError

IDS = ["GO:0005634", "GO:0005739"]


@pytest.mark.parametrize(
    "text",
    [
        "GO:0005634\nGO:0005739",
        "# organelles\n\n  GO:0005634 # nucleus, see GO:1, GO:2\nGO:0005739\t# mitochondrion\nGO:0005634\n",
        "GO:0005634 nucleus\nGO:0005739 ! mitochondrion, inner\n",
        "GO:0005634, GO:0005739\n",
        "GO:0005634 GO:0005739\n",
        "ID\nGO:0005634\nGO:0005739\n",
        "IRIs\nGO:0005634\nGO:0005739\n",
        "Organelles\nDraft\nMay\nID\nGO:0005634\nGO:0005739\n",
        "seed,other\nGO:0005634,GO:1\nGO:0005739,GO:2\n",
        "My terms\n\nCode\nGO:0005634\nGO:0005739\n",
        '"GO:0005634",,\n,,\n"GO:0005739",,\n',
        "GO:0005634\tnucleus\nGO:0005739\tmitochondrion\n",
        "nucleus,GO:0005634\nmitochondrion,GO:0005739\n",
        'Organelles, 2026;;\n;;\nLABEL;Term ID;Parent\n"a;\nb";GO:0005634;GO:1\n;;\nc, d;GO:0005739;GO:1\n',
        "sep=;\nBezeichnung;Kennung\nKern;GO:0005634\nMitochondrium;GO:0005739\n",
        "id,term,score\n1,GO:0005634,0.5\n2,GO:0005739,0.25\n",
        "term,go_id,parent_id\nnucleus,GO:0005634,GO:1\nmitochondrion,GO:0005739,GO:1\n",
        'id, label\nGO:0005634, "nucleus, cell"\nid, label\nGO:0005739, mitochondrion\n',
        "Source:,https://example.org/list\nid,label\nGO:0005634,nucleus\nGO:0005739,name\n",
        "GO:0005634,nucleus\nGO:0005739,name\n",
    ],
)
@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-16")]
)
def test_ids_are_found_however_the_file_is_laid_out(text, line_end, encoding):
    assert read_terms(text.replace("\n", line_end).encode(encoding)) == IDS


@pytest.mark.parametrize(
    "terms",
    [
        [],
        ["https://example.org/leisure#Football", "<https://example.org/leisure#Rugby>"],
        ["https://example.org/Paris,_Texas"],
        ["https://example.org/Paris,_Texas", "Football"],
        ["diabetes mellitus, type 2", "anemia, sickle cell"],
        ["sodium:proton antiporter activity", "acyl-CoA:6-aminopenicillanic acid acyltransferase"],
        ["age", "name", "DOID:12365", "1,2-dichloroethane", "Ménière's disease", "5' end"],
        ["anemia", "transcription, class", "fracture; closed"],
        ["cornea", "lens", "iris", "retina"],
        ["seed", "fruit"],
        ["fruit", "seed, dried", "leaf"],
        ["person", "address", "title", "label", "identifier", "term", "document"],
    ],
)
def test_a_plain_list_is_taken_line_by_line(terms):
    assert read_terms("\n".join(terms).encode()) == terms


@pytest.mark.parametrize(
    ("text", "column", "terms"),
    [
        (
            'label\n"anemia, sickle cell"\n"the ""#1"" cause"\n',
            None,
            ["anemia, sickle cell", 'the "#1" cause'],
        ),
        ('Label,Score\n"anemia, sickle cell",1\n\'-ase,2\n', None, ["anemia, sickle cell", "-ase"]),
        ("My terms\nlabel\ncornea\niris\n", None, ["cornea", "iris"]),
        ("cornea\t1\niris\t2\nlens\t3\n", None, ["cornea", "iris", "lens"]),
        ("seed,weight\nfruit,1\nleaf,2\n", None, ["fruit", "leaf"]),
        ("name,parent\nmalaria,DOID:4\n", None, ["malaria"]),
        ("22298006 |Myocardial infarction|\n", None, ["22298006"]),
        ('sctid,fsn\n="900000000000207008",core\n', None, ["900000000000207008"]),
        ("child,mother\nA:1,B:1\nA:2,B:2\n", "MOTHER", ["B:1", "B:2"]),
        ("A:1;B:1\nA:2;B:2\n", "2", ["B:1", "B:2"]),
        ("Krankheit;Zahl\nMalaria;3\n", "krankheit", ["Malaria"]),
        ("Disease\nDOID:4\n", "disease", ["DOID:4"]),
        ("Disease\nanemia, sickle cell\n", "disease", ["anemia, sickle cell"]),
        ("#ID\tother\nA:1\tB:1\n", "id", ["A:1"]),
    ],
)
def test_columns(text, column, terms):
    assert read_terms(text.encode(), column) == terms


def test_an_rf2_refset_gives_only_its_current_members():
    rows = [
        "id effectiveTime active moduleId refsetId referencedComponentId",
        "a 20250101 1 800000 900000 100000",
        "b 20260101 0 800000 900000 200000",
        "b 20250101 1 800000 900000 200000",
    ]
    assert read_terms("\r\n".join(rows).replace(" ", "\t").encode()) == ["100000"]


def test_bytes_of_another_encoding_matter_only_in_the_chosen_column():
    data = "id;label\nDOID:9849;Ménière\n".encode("cp1252")
    assert read_terms(data) == ["DOID:9849"]
    with pytest.raises(InputError, match="Save the file as UTF-8"):
        read_terms(data, "label")


@pytest.mark.parametrize(
    ("data", "column", "code", "cause"),
    [
        (b"left,right\nA:1,B:2\nA:3,B:4\n", None, "ambiguous_column", "left, right. Pass `column`"),
        (b"A:1,B:1\nA:2,B:2\n", None, "ambiguous_column", "1, 2. Pass `column`"),
        (b"malaria\thigh\nanemia\tlow\n", None, "ambiguous_column", "Pass `column`"),
        (b"cornea\nlens\nA:1\tretina\n", None, "ambiguous_column", "Pass `column`"),
        (b"x,x\nA:1,B:2\n", "x", "ambiguous_column", "2 columns"),
        (b"id,label\nA:1,a\n", "iri", "unknown_column", "id, label"),
        (b"sctid,fsn\n9.00E+17,core\n", None, "bad_term_file", "rounded"),
        (b'id,label\nA:1,"a\nA:2,b\n', None, "bad_term_file", "quote"),
        (b"PK\x03\x04\x14\x00", None, "bad_term_file", "Save the sheet as CSV"),
    ],
)
def test_a_refusal_names_its_cause(data, column, code, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read_terms(data, column)
    assert refusal.value.code == code


@given(st.lists(st.tuples(st.booleans(), st.text('ab ,;"\t\n#:1é', max_size=12)), min_size=1, max_size=6))
def test_an_exported_table_reads_back(rows):
    iris = [f"https://example.org/o#T{number}" for number in range(len(rows))]
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["iri", "curie", "label"])
    for iri, (has_curie, label) in zip(iris, rows, strict=True):
        writer.writerow([iri, f"o:{iri.partition('#')[2]}" if has_curie else "", label])
    assert read_terms(table.getvalue().encode()) == iris


@given(st.text('id,;\t"\n #A:1', max_size=40), st.sampled_from([None, "id", "2"]))
def test_any_text_gives_terms_or_a_refusal(text, column):
    try:
        terms = read_terms(text.encode(), column)
    except InputError as refusal:
        assert refusal.detail
    else:
        assert all(term and term == term.strip() for term in terms)


def test_the_docstring_examples_run():
    assert doctest.testmod(term_file) == (0, 2)
