import csv
import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from ontocarve.formats.term_file import TermReader
from ontocarve.owl.errors import InputError
from ontocarve.owl.terms import MOST_TERMS
from tests.formats.vocabulary import terms_with

IDS = ["GO:0005634", "GO:0005739"]
TERMS = terms_with(
    {"GO:0005634": "nucleus", "GO:0005739": "mitochondrion", "GO:1": "organelle", "GO:2": "cell"}
    | {"DOID:4": "disease", "DOID:9849": "Ménière", "DOID:12365": "malaria"}
    | dict.fromkeys(
        ["A:1", "A:2", "A:3", "B:1", "B:2", "B:4", "100000", "200000", "22298006", "900000000000207008"], ""
    ),
    *("anemia", "anemia, sickle cell", 'the "#1" cause', "-ase", "cornea", "iris", "lens", "retina", "seed"),
    *(
        "age",
        "fruit",
        "leaf",
        "high",
        "low",
        "COVID_19 vaccine",
        "#1 hit",
        "type #2 fibre",
        "sep=x",
        "ratio, 1:2",
    ),
)
EXPORTED = terms_with(dict.fromkeys((f"o:T{number}" for number in range(6)), ""))
WORDS = terms_with({"W:1": "word", "W:2": "phrase"}, "term", "label", "id", "sentence", "preterm", "postterm")


def read_terms(data, column=None):
    return TermReader(TERMS, column).read(data)


def read(text, terms=TERMS, **options):
    """The terms, and each skipped line with its reason."""
    reader = TermReader(terms)
    found = reader.read(text if isinstance(text, bytes) else text.encode(), **options)
    return found, {each.line: each.reason for each in reader.skipped}


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items():
                sheet.write_row(number - 1, 1, row)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "GO:0005634\nGO:0005739",
        "# organelles\n\n  GO:0005634 # nucleus, see GO:1, GO:2\nGO:0005739\t# mitochondrion\nGO:0005634\n",
        "GO:0005634 nucleus\nGO:0005739 ! mitochondrion, inner\n",
        "GO:0005634, GO:0005739\n",
        "GO:0005634 GO:0005739\n",
        '"id","label"\n"GO:0005634","nucleus"\n"GO:0005739","mitochondrion"\n',
        "id,note\nGO:0005634\nGO:0005739\n",
        "GO:0005634 nucleus, GO:0005739 mitochondrion\n",
        "GO:0005634\tGO:0005739\n",
        "GO:0005634\nGO:0005634,GO:0005739\nGO:0005739;GO:0005634\n",
        "ID\nGO:0005634\nGO:0005739\n",
        "URIs\nGO:0005634\nGO:0005739\n",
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
        ["age", "seed", "DOID:12365", "1,2-dichloroethane", "Ménière's disease", "5' end"],
        ["anemia", "transcription, class", "fracture; closed"],
        ["cornea", "lens", "iris", "retina"],
        ["seed", "fruit"],
        ["COVID_19 vaccine", "#1 hit", "type #2 fibre", "sep=x", "ratio, 1:2"],
        ["corneq", "lens", "anemia, sickle cel"],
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
        ("iri,curie,label,kind\n", None, []),
        ("term,name\ncornea,iris\nlens,retina\n", None, ["cornea", "lens"]),
        ("Disease,DOID\nmalaria,DOID:12365\n", None, ["DOID:12365"]),
        ("Item;Shelf\ncorneq;A\niris;B\n", None, ["corneq", "iris"]),
        ("corneq\t1\niris\t2\n", None, ["corneq", "iris"]),
        ("GO:1\tGO:99\n", None, ["GO:1", "GO:99"]),
        ("id,note\nmissing,a\nGO:1,b\n", None, ["missing", "GO:1"]),
        ("Item, Count\ncornea, 1\niris, 2\n", None, ["cornea", "iris"]),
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
        (b"cornea\nlens\nA:1\tretina\n", None, "bad_rows", "Row 3.*the name of retina"),
        (b"A:1,A:2\nA:3,B:1,B:2\n", None, "ambiguous_column", "1, 2, 3"),
        (b"x,x\nA:1,B:2\n", "x", "ambiguous_column", "x, x"),
        (b"id,label\nA:1,a\n", "iri", "unknown_column", "id, label"),
        (b"sctid,fsn\n9.00E+17,core\n", None, "bad_rows", "Row 2.*spreadsheet mangled"),
        (b"22298006.0\n", None, "bad_rows", "spreadsheet mangled"),
        (b"100000\n900000000000207000\n", None, "bad_rows", "Row 2.*spreadsheet mangled"),
        (b"id,label\nGO:1,organelle\n#N/A,nucleus\n,cell\n", None, "bad_rows", "Row 3.*no id.*Row 4.*no id"),
        (b"label,id\norganelle,GO:1\ncell,\nnucleus,NA\n", None, "bad_rows", "Row 3.*no id.*Row 4.*no id"),
        (b"GO:1\torganelle\n\tcell\n", None, "bad_rows", "Row 2.*no id"),
        (b"GO:1\n#N/A\n", None, "bad_rows", "Row 2.*no id"),
        (b"id,label\nGO:1,cell\nGO:2,organelle\n", None, "bad_rows", "Row 2.*id of organelle.*name of cell"),
        (b"organelle,GO:1\nnucleus,GO:2\n", None, "bad_rows", "Row 2.*id of cell"),
        (b"GO:1 nucleus\n", None, "bad_rows", "name of nucleus"),
        (b"22298006 |malaria|\n", None, "bad_rows", "name of malaria"),
        pytest.param(b"GO:1\n" * (MOST_TERMS + 1), None, "too_many_terms", "750,000", id="lines"),
        (b'id,label\nA:1,"a\nA:2,b\n', None, "bad_term_file", "quote"),
        (b"PK\x03\x04\x14\x00", None, "bad_term_file", "not a workbook"),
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
    assert TermReader(EXPORTED).read(table.getvalue().encode()) == iris


@given(st.text('id,;\t"\n #A:1', max_size=40), st.sampled_from([None, "id", "2"]))
def test_any_text_gives_terms_or_a_refusal(text, column):
    try:
        terms = read_terms(text.encode(), column)
    except InputError as refusal:
        assert refusal.detail
    else:
        assert all(term and term == term.strip() for term in terms)


@pytest.mark.parametrize(
    "text", ["word\nphrase\nterm\nsentence", "preterm\nterm\npostterm", "id\nlabel\nword", "term\nW:1"]
)
def test_a_line_that_names_a_term_is_never_skipped(text):
    assert read(text, WORDS) == (text.split(), {})
    assert read("".join(f"{line}\t{n}\n" for n, line in enumerate(text.split())), WORDS) == (text.split(), {})


def test_a_first_line_that_may_be_a_header_is_pointed_out():
    reader = TermReader(WORDS)
    assert reader.read(b"term\nW:1") == ["term", "W:1"]
    assert reader.warnings == ['"term" names a term. If it is a header, give it as `column`.']
    assert TermReader(WORDS, "term").read(b"term\nW:1") == ["W:1"]
    assert read("id,label\nW:1,word\n", WORDS) == (["W:1"], {1: "header"})


def test_every_skipped_line_is_reported():
    text = "My list,\n\nid,label\n# checked\nGO:1,organelle\n,nucleus\nid,label\nGO:2,old name\n"
    reasons = {1: "title", 3: "header", 4: "comment", 6: "has no id.", 7: "header"}
    assert read(text, force=True) == (["GO:1", "GO:2"], reasons)


def test_a_workbook():
    rows = {1: ["Chosen"], 3: ["Label", "SCTID"], 4: ["x", 22298006], 5: ["y", "900000000000207008"]}
    reader = TermReader(TERMS)
    assert reader.read(workbook(Notes={1: ["Read me"]}, Terms=rows)) == ["22298006", "900000000000207008"]
    assert [each.line for each in reader.skipped] == [1, 3]
    assert reader.warnings == ['The sheet "Notes" was not read.']
    with pytest.raises(InputError, match=r"Row 6.*mangled"):
        read(workbook(Terms=rows | {6: ["z", 900000000000207008]}))
    with pytest.raises(InputError, match="stray cells"):
        read(workbook(Terms=rows | {1_000_000: [None] * 90 + ["x"]}))


def test_an_open_document_sheet():
    cells = "".join(
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>{text}</text:p>'
        "</table:table-cell></table:table-row>"
        for text in ["ID", *IDS]
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="A">{cells}</table:table></office:spreadsheet>',
        )
    assert read(file.getvalue()) == (IDS, {1: "header"})


def test_a_label_beside_its_id_may_look_like_another_id():
    terms = terms_with({"A:1": "COVID_19 vaccine", "A:2": "ratio, 1:2"})
    assert read("A:1 COVID_19 vaccine, A:2 ratio, 1:2", terms) == (["A:1", "A:2"], {})
    assert read("A:1 COVID_19 vaccine, A:9 other", terms)[0][-1] == "A:9"


def test_a_class_s_label_outranks_an_annotation_property_s_local_name():
    assert [WORDS.describe(each)["kind"] for each in WORDS.resolve(["label", "id"]).ids] == ["class", "class"]
