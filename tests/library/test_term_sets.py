"""Term sets that remember how they were made, are reviewed in a sheet, and are carried to a new release."""

import csv
import io
import json

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from ontocarve import InputError, OntocarveWarning

pytestmark = pytest.mark.filterwarnings("ignore:No terms were suggested")


def release(terms):
    stanzas = (f"[Term]\nid: ZOO:{id}\nname: {name}\n{more}\n" for id, (name, more) in terms.items())
    return "format-version: 1.2\nontology: zoo\n\n" + "\n".join(stanzas)


OLD = {
    1: ("animal", ""),
    2: ("cat", "is_a: ZOO:1"),
    3: ("tabby cat", "is_a: ZOO:2"),
    4: ("striped cat", "is_a: ZOO:2"),
    5: ("alley cat", "is_a: ZOO:2"),
    6: ("Persian cat", "is_a: ZOO:2"),
    7: ("big cat", "is_a: ZOO:2"),
    8: ("lion", "is_a: ZOO:7"),
    9: ("civet cat", "is_a: ZOO:2"),
    10: ("toy cat", "is_a: ZOO:2"),
    11: ("lost cat", "is_a: ZOO:2"),
    20: ("dog", "is_a: ZOO:1"),
    21: ("=poodle", 'def: "+1 for grooming" []\nis_a: ZOO:20'),
    22: ("terrier dog", "is_a: ZOO:20"),
}
NEW = {id: term for id, term in OLD.items() if id not in (4, 11)} | {
    3: ("tabby cat", "alt_id: ZOO:4\nis_a: ZOO:2"),
    5: ("obsolete alley cat", "is_obsolete: true\nreplaced_by: ZOO:30"),
    6: ("Iranian cat", "is_a: ZOO:2"),
    9: ("civet cat", "is_a: ZOO:1"),
    30: ("feral cat", "is_a: ZOO:2"),
    31: ("Siamese cat", "is_a: ZOO:2"),
    32: ("tiger", "is_a: ZOO:7"),
    33: ("beagle dog", "is_a: ZOO:20"),
}


@pytest.fixture(scope="module")
def zoos(opened, tmp_path_factory):
    folder = tmp_path_factory.mktemp("zoos")
    for name, terms in {"old": OLD, "new": NEW}.items():
        (folder / f"{name}.obo").write_text(release(terms))
    zoos = opened(folder / "old.obo"), opened(folder / "new.obo")
    for zoo in zoos:
        zoo.rank(seeds=["cat"])
    return zoos


@pytest.fixture
def zoo(zoos):
    return zoos[0]


def ids(terms):
    return sorted(int(term.curie[4:]) for term in terms)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("<< ZOO:7", [7, 8]),
        ("<ZOO:20", [21, 22]),
        ("<< big cat OR dog", [7, 8, 20]),
        ("(<< ZOO:7 or << ZOO:20) MINUS (lion OR ZOO:21)", [7, 20, 22]),
        ("<< animal MINUS << cat MINUS < dog", [1, 20]),
        ("<< animal AND << <http://purl.obolibrary.org/obo/ZOO_7>", [7, 8]),
        ("('big cat' and cat) MINUS lion", [7]),
        ("<< big cat minus lion", [7]),
        ("(lion OR dog) Minus (dog)", [8]),
        ("<< big cat or dog", [7, 8, 20]),
    ],
)
def test_a_rule_gives_the_members(zoo, rule, expected):
    created = zoo.create_term_set(name="a", rule=rule)
    assert (ids(created.terms), created.rule) == (expected, rule)
    again = zoo.create_term_set(
        **json.loads(zoo.export_term_set(created, format="json").content) | {"terms": []}
    )
    assert again.terms == created.terms


def test_an_operators_word_in_a_label_is_no_operator(opened, tmp_path):
    terms = {1: ("omentum minus", ""), 2: ("head and neck", "is_a: ZOO:1"), 3: ("head", "is_a: ZOO:1")}
    (tmp_path / "body.obo").write_text(release(terms))
    body = opened(tmp_path / "body.obo")
    assert ids(body.create_term_set(name="a", rule="<< omentum minus minus << head and neck").terms) == [1, 3]


@pytest.mark.parametrize("rule", ["<< cat OR dog MINUS lion", "<< cat MINUS ", "<< wolf"])
def test_a_faulty_rule_is_refused(zoo, rule):
    with pytest.raises(InputError, match=r"parentheses|empty part|unknown"):
        zoo.create_term_set(name="a", rule=rule)


def test_a_set_remembers_its_seeds_and_rejections_and_a_ranking_goes_on_from_them(zoo):
    created = zoo.create_term_set(name="a", seeds=["cat"], terms=["tabby cat"], rejected=["toy cat"])
    edited = zoo.edit_term_set(created, reject=["lion"], add=["toy cat"])
    assert [ids(each) for each in (edited.seeds, edited.terms, edited.rejected)] == [[2], [2, 3, 10], [8]]
    ranked = zoo.rank(term_set=created)
    assert (ids(ranked[:3]), 8 in ids(ranked)) == ([2, 3, 10], False)
    assert ids(zoo.create_term_set(name="b", seeds=["dog"], size=3).terms) == [20, 21, 22]


def test_a_new_rule_replaces_only_the_old_one_s_matches(zoo):
    created = zoo.create_term_set(name="a", rule="<< big cat", terms=["animal"], rejected=["terrier dog"])
    assert ids(zoo.edit_term_set(created, rule="<< dog").terms) == [1, 20, 21]
    assert ids(zoo.edit_term_set(created, remove=["ZOO:21"]).rejected) == [21, 22]


def test_no_editor_overwrites_another_unseen(zoo):
    created = zoo.create_term_set(name="a", terms=["cat"])
    theirs = zoo.edit_term_set(created, add=["dog"])
    for change in ({"terms": ["lion"]}, {"name": "b"}):
        with pytest.raises(InputError, match="revision"):
            zoo.edit_term_set(created, revision=created.revision, **change)
    with pytest.raises(InputError, match="revision"):
        zoo.delete_term_set(created, revision=created.revision)
    assert ids(zoo.edit_term_set(created, terms=["lion"], revision=theirs.revision).terms) == [8]


def test_a_set_is_carried_across_releases(zoos):
    old, new = zoos
    cats = old.create_term_set(name="cats", rule="<< cat MINUS << big cat", rejected=["toy cat"])
    carry = old.carry_term_set(cats, new)
    assert [(each.term.curie, each.into.curie) for each in carry.merged] == [("ZOO:4", "ZOO:3")]
    assert [(each.term.label, ids(each.replaced_by)) for each in carry.obsoleted] == [("alley cat", [30])]
    assert [(each.previous_label, each.term.label) for each in carry.relabelled] == [
        ("Persian cat", "Iranian cat")
    ]
    assert (ids(carry.missing), ids(carry.entered), ids(carry.left)) == ([11], [31], [9])
    assert 32 not in ids(carry.suggestions)
    assert b"lion" not in old.review_sheet(cats, format="csv").content
    assert not [each for each in new.term_sets() if each.previous == cats.id]

    carried = old.accept_carry(cats, new, revision=carry.revision, add=["tiger"])
    assert (ids(carried.terms), ids(carried.rejected)) == ([2, 3, 6, 30, 31, 32], [10])
    assert (carried.size, carried.ontology.id, carried.rule) == (carry.size + 1, new.id, cats.rule)
    assert old.term_set(cats.id).terms == cats.terms


def test_a_release_s_new_terms_are_suggested_where_they_belong(zoos):
    old, new = zoos
    dogs = old.create_term_set(name="dogs", seeds=["dog"], terms=["ZOO:21", "ZOO:22"])
    assert [(each.label, each.reason) for each in old.carry_term_set(dogs, new).suggestions] == [
        ("beagle dog", "kind of dog")
    ]


@pytest.mark.parametrize(("head", "expected"), [("striped cat", [3]), ("alley cat", [30])])
def test_a_rule_follows_its_own_terms(zoos, head, expected):
    old, new = zoos
    carried = old.accept_carry(old.create_term_set(name="a", rule=f"<< {head}"), new)
    assert ids(carried.terms) == expected
    assert carried.rule.endswith(f"ZOO_{expected[0]}>")


def test_a_rule_whose_term_is_gone_needs_another(zoos):
    old, new = zoos
    lost = old.create_term_set(name="a", rule="<< lost cat")
    with pytest.raises(InputError, match="Give a `rule` in its place"):
        old.carry_term_set(lost, new)
    assert ids(old.carry_term_set(lost, new, rule="<< feral cat").entered) == [30]


def test_a_fragment_s_rerun_shows_the_same(zoos):
    old, new = zoos
    cats = old.create_term_set(name="cats", rule="<< cat MINUS << big cat")
    module = old.module(term_set=cats)
    with pytest.warns(OntocarveWarning, match="1 merged, 1 obsoleted, 1 missing, 1 relabelled"):
        rerun = module.rerun(ontology=new)
    shown = vars(rerun.changes().terms)
    assert shown == {
        name: value for name, value in vars(old.carry_term_set(cats, new)).items() if name in shown
    }


def saved_as(format, rows):
    """As a spreadsheet saves it in a country of semicolons, with a title and the columns moved."""
    rows = [["My review"], *(row[::-1] for row in rows)]
    if format == "csv":
        text = io.StringIO()
        csv.writer(text, delimiter=";").writerows(rows)
        return text.getvalue().encode("cp1252")
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def sheet_of(zoo, term_set, format, **verdicts):
    content = zoo.review_sheet(term_set, format=format, suggestions=2).content
    if format == "csv":
        rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    else:
        rows = list(
            CalamineWorkbook.from_filelike(io.BytesIO(content))
            .get_sheet_by_name("Review", load_merged_cells=False)
            .iter_rows()
        )
    return [[*row[:2], verdicts.get(row[0].replace(":", ""), row[2]), *row[3:]] for row in rows]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_review_sheet_reads_back(zoo, format):
    dogs = zoo.create_term_set(name="dogs", seeds=["dog"], terms=["ZOO:21"], rejected=["cat"])
    rows = sheet_of(zoo, dogs, format, ZOO21="No", ZOO22=" accept", ZOO2="?")
    guard = "'" * (format == "csv")
    assert rows[0] == ["id", "label", "verdict", "status", "reason", "definition"]
    assert rows[2] == ["ZOO:21", f"{guard}=poodle", "No", "member", "kind of dog", f"{guard}+1 for grooming"]
    assert [row[3] for row in rows[1:]] == ["member", "member", "suggested", "suggested", "rejected"]
    reviewed = zoo.apply_review(dogs, saved_as(format, rows))
    assert (ids(reviewed.terms), ids(reviewed.rejected)) == ([20, 22], [2, 21])


def test_a_sheet_with_a_faulty_row_changes_nothing(zoo, tmp_path):
    dogs = zoo.create_term_set(name="dogs", terms=["dog"])
    sheet = (
        "ï»¿ID,label,Verdict?\nZOO:1,,yes\nZOO:2,,perhaps\nZOO:3,lion,no\nZOO:1,,no\n2.23E+07,,yes\n,wolf,y\n"
    )
    with pytest.raises(InputError, match=r"Row 3.*cannot be read.*Nothing was applied") as raised:
        zoo.apply_review(dogs, sheet.encode())
    assert [row["line"] for row in raised.value.fields["rows"]] == [3, 4, 5, 6, 7]
    assert zoo.term_set(dogs.id).revision == 1
    (tmp_path / "sheet.xlsx").write_bytes(zoo.review_sheet(dogs).content)
    with pytest.raises(InputError, match="review sheet lists rejected terms too"):
        zoo.module(terms=tmp_path / "sheet.xlsx")


def test_a_colleague_s_verdict_is_not_overruled_unseen(zoo):
    dogs = zoo.create_term_set(name="dogs", seeds=["dog"], terms=["ZOO:21"])
    mine = saved_as("csv", sheet_of(zoo, dogs, "csv", ZOO21="yes", ZOO22="yes"))
    zoo.apply_review(dogs, saved_as("csv", sheet_of(zoo, dogs, "csv", ZOO21="no", ZOO22="yes")))
    with pytest.raises(InputError, match=r"decided otherwise on the terms in rows 4\."):
        zoo.apply_review(dogs, mine)
    assert ids(zoo.apply_review(dogs, mine, force=True).terms) == [20, 21, 22]


def test_a_value_set_has_each_term_s_own_system(opened, tmp_path):
    valueset = pytest.importorskip("fhir.resources.R4B.valueset")
    iris = [
        "http://snomed.info/id/900000000000207008",
        "http://purl.obolibrary.org/obo/HP_0001250",
        "http://x.org/o#A",
    ]
    version = "http://snomed.info/sct/900000000000207008/version/20260101"
    declared = " ".join(f"Declaration(Class(<{iri}>))" for iri in iris)
    (tmp_path / "mixed.ofn").write_text(f"Ontology(<http://snomed.info/sct/1> <{version}> {declared})")
    mixed = opened(tmp_path / "mixed.ofn")
    exported, empty = (
        valueset.ValueSet.model_validate_json(mixed.export_term_set(each, format="fhir").content)
        for each in (
            mixed.create_term_set(name="3 terms", terms=iris),
            mixed.create_term_set(name="é", terms=[]),
        )
    )
    assert [(each.system, each.version, each.concept[0].code) for each in exported.compose.include] == [
        ("http://purl.obolibrary.org/obo/hp.owl", None, "HP:0001250"),
        ("http://snomed.info/sct", version, "900000000000207008"),
        ("http://x.org/o", None, "A"),
    ]
    assert (exported.name, empty.compose) == ("Set3Terms", None)
