"""Files as people save them, and files that are not what they should be, in every syntax."""

import bz2
import codecs
import gzip
import random
import re
import zipfile
from functools import cache

import pytest

from ontocarve.formats import functional
from ontocarve.formats.reading import Limits
from ontocarve.formats.writing import FORMATS
from ontocarve.owl import axioms as ax
from ontocarve.owl import expressions as ex
from ontocarve.owl.errors import InputError
from ontocarve.owl.ontology import Ontology
from tests.formats.round_trip import OWL_SYNTAXES, canonical, read_bytes, written, zipped

SAMPLE = functional.parse("""
Prefix(:=<http://purl.obolibrary.org/obo/>)
Ontology(<http://purl.obolibrary.org/obo/t.owl>
Declaration(Class(:T_1)) Declaration(Class(:T_2)) Declaration(ObjectProperty(:T_3))
AnnotationAssertion(rdfs:label :T_1 "crème brûlée")
AnnotationAssertion(rdfs:label :T_2 "猫 кошка 🐈")
AnnotationAssertion(rdfs:comment :T_2 "two
lines")
SubClassOf(:T_1 :T_2)
SubClassOf(:T_1 ObjectSomeValuesFrom(:T_3 :T_2))
)""")

SAVINGS = {
    "BOM": lambda content: codecs.BOM_UTF8 + content,
    "CRLF": lambda content: content.replace(b"\n", b"\r\n"),
    "BOM and CRLF": lambda content: codecs.BOM_UTF8 + content.replace(b"\n", b"\r\n"),
    "blank lines around": lambda content: b"\n\n" + content + b"\n\n",
    "no last line end": lambda content: content.rstrip(),
    "UTF-16 LE": lambda content: codecs.BOM_UTF16_LE + recoded(content, "UTF-16", "utf-16-le"),
    "UTF-16 BE": lambda content: codecs.BOM_UTF16_BE + recoded(content, "UTF-16", "utf-16-be"),
    "gzip": gzip.compress,
    "gzip twice": lambda content: gzip.compress(gzip.compress(content)),
    "gzip in two parts": lambda content: gzip.compress(content[:50]) + gzip.compress(content[50:]),
    "zip with a wrong suffix": lambda content: zipped({"folder/ontology.obo": content}),
    "gzipped zip": lambda content: gzip.compress(zipped({"ontology": content})),
}


@cache
def clean(syntax):
    return written(SAMPLE, syntax)[0]


def recoded(content, declared, encoding):
    text = content.decode().replace('encoding="UTF-8"', f'encoding="{declared}"')
    return text.replace('encoding="utf-8"', f'encoding="{declared}"').encode(encoding, "xmlcharrefreplace")


def result(content):
    upload = read_bytes(content)
    (document,) = upload.documents
    return upload.syntax, document.iri, canonical(document.axioms)


def refusal(content, **options):
    with pytest.raises(InputError) as caught:
        read_bytes(content, **options)
    return caught.value


@pytest.mark.parametrize("syntax", FORMATS)
def test_the_syntax_is_told_by_content(syntax):
    found, iri, axioms = result(clean(syntax))
    assert (found, iri) == (syntax, SAMPLE.iri)
    assert axioms >= set(SAMPLE.axioms)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("syntax", FORMATS)
def test_a_saved_file_gives_the_clean_result(syntax, saving):
    assert result(SAVINGS[saving](clean(syntax))) == result(clean(syntax))


@pytest.mark.parametrize("syntax", ["owl", "owx"])
def test_latin_1_xml_gives_the_clean_result(syntax):
    content = recoded(clean(syntax), "ISO-8859-1", "latin-1")
    assert b"cr\xe8me" in content
    assert result(content) == result(clean(syntax))


@pytest.mark.parametrize(
    ("content", "syntax"),
    [
        ("# A title\n\nOntology ( )", "ofn"),
        ("# A title\nOntology: <http://x>", "omn"),
        ("PREFIX : <http://x/>\n:a :b :c .", "ttl"),
        ("<urn:a> <urn:b> <urn:c> .", "nt"),
        ("<urn:a> <urn:b> <urn:c> ; <urn:d> 1 .\n<urn:a> <urn:b> 2 .\n", "ttl"),
        ("[] a <http://www.w3.org/2002/07/owl#Ontology> .", "ttl"),
        ("! A title\n[Term]\nid: T:1\n", "obo"),
        ("remark: first\nontology: t\n", "obo"),
        ('{"@context": {}, "graphs": [{"nodes": []}]}', "json"),
        (
            '<!-- <html> --><!DOCTYPE o [<!ENTITY a "]>">]><Ontology xmlns="http://www.w3.org/2002/07/owl#"/>',
            "owx",
        ),
        (
            '<Ontology xmlns="http://www.w3.org/2002/07/owl#" '
            'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" rdf:about="http://x"/>',
            "owl",
        ),
    ],
)
def test_unusual_openings(content, syntax):
    assert read_bytes(content).syntax == syntax


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (b"", "empty_file", "empty"),
        (codecs.BOM_UTF8 + b" \r\n", "empty_file", "empty"),
        (gzip.compress(b"", mtime=0), "empty_file", "empty"),
        ("\n<!DOCTYPE html>\n<html><head><title>404 Not Found</title>", "html_page", "404 Not Found"),
        ("<html>\r\n<body>Bad Gateway</body></html>", "html_page", "HTML"),
        ('<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"/>', "html_page", "HTML"),
        (
            "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n",
            "git_lfs_pointer",
            "git lfs pull",
        ),
        ("404: Not Found", "unknown_syntax", "404: Not Found"),
        ('{"errors": ["You must provide an API Key"]}', "unknown_syntax", "API Key"),
        ("<Error><Code>AccessDenied</Code></Error>", "unknown_syntax", "<Error>"),
        ("id,label\nT:1,one\n", "unknown_syntax", "id,label"),
        (bz2.compress(b"Ontology()"), "unknown_syntax", "bzip2"),
        (zipped({"a.owl": "Ontology()"}, zipfile.ZIP_BZIP2), "unsupported_archive", "Deflate"),
        (codecs.BOM_UTF16_LE + "Ontology()".encode("utf-16-le") + b"\0", "bad_encoding", "UTF-16"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_is_no_ontology_fails_with_its_cause(content, code, cause):
    error = refusal(content)
    assert error.code == code
    assert cause in error.detail


@pytest.mark.parametrize("syntax", ["ofn", "owx", "owl", "jsonld", "json"])
def test_a_syntax_with_a_closing_mark_is_refused_wherever_it_is_cut(syntax):
    content = clean(syntax).rstrip()
    codes = [refusal(content[:end]).code for end in range(1, len(content), 7)]
    assert set(codes) <= {"syntax_error", "bad_encoding", "unknown_syntax"}
    assert "unknown_syntax" not in codes[len(codes) // 4 :]
    assert re.search(r"cut short\?$|end of file", refusal(content[: len(content) * 3 // 4]).detail)


@pytest.mark.parametrize("syntax", ["ttl", "nt", "omn"])
def test_any_other_syntax_is_refused_when_cut_inside_a_string(syntax):
    content = clean(syntax)
    end = content.index(b"cr\xc3\xa8me") + 2
    assert refusal(content[:end]).fields["line"] == content.count(b"\n", 0, end) + 1


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda content: zipped({"a.ofn": content})], ids=["gzip", "zip"]
)
def test_a_damaged_archive_is_refused_or_unharmed(pack):
    packed, expected = pack(clean("ofn")), result(clean("ofn"))
    assert {refusal(packed[:end]).code for end in range(4, len(packed), 3)} == {"damaged_archive"}
    for place in range(len(packed)):
        try:
            found = result(packed[:place] + bytes([packed[place] ^ 0x55]) + packed[place + 1 :])
        except InputError:
            continue
        assert found == expected


def test_limits():
    content = clean("ofn")
    for packed in (gzip.compress(content), zipped({"a": content}), zipped({"a.gz": gzip.compress(content)})):
        assert read_bytes(packed, limits=Limits(unpacked_bytes=2 * len(content))).syntax == "ofn"
        assert refusal(packed, limits=Limits(unpacked_bytes=len(content) - 1)).code == "unpacked_size_limit"
    assert refusal(zipped(dict.fromkeys("abc", content)), limits=Limits(entries=2)).code == "entry_limit"


def test_a_bomb_is_refused_under_the_default_limits():
    error = refusal(gzip.compress(b" " * (1 << 24)) * 8)
    assert error.code == "unpacked_size_limit"
    assert "300 times" in error.detail


def nested(depth, wrap):
    expression = ex.Class("http://x/B")
    for _ in range(depth):
        expression = wrap(expression)
    return Ontology(axioms=[ax.SubClassOf(ex.Class("http://x/A"), expression)])


@pytest.mark.parametrize(
    "wrap",
    [
        lambda inner: ex.ObjectSomeValuesFrom(ex.ObjectProperty("http://x/r"), inner),
        lambda inner: ex.ObjectUnionOf((ex.Class("http://x/C"), inner)),
    ],
    ids=["some", "or"],
)
@pytest.mark.parametrize("syntax", OWL_SYNTAXES)
def test_nesting_is_read_up_to_its_limit(syntax, wrap):
    deepest = nested(ex.MAX_NESTING, wrap)
    assert deepest.axioms[0] in read_bytes(written(deepest, syntax)[0]).documents[0].axioms
    assert refusal(written(nested(ex.MAX_NESTING + 2, wrap), syntax)[0]).code == "nesting_limit"


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda content: zipped({"a.ofn": content})], ids=["gzip", "zip"]
)
def test_progress_follows_the_bytes(pack):
    draw = random.Random(0)
    lines = "".join(
        f'AnnotationAssertion(rdfs:label <urn:a> "{draw.randbytes(500).hex()}")\n' for _ in range(4000)
    )
    shares = []
    read_bytes(pack(f"Ontology(\n{lines})".encode()), progress=lambda done, stage: shares.append(done))
    assert shares == sorted(shares)
    assert len({round(share, 1) for share in shares}) >= 4
    assert 0.9 < shares[-1] <= 1


def test_the_content_type_and_file_name_of_an_upload_do_not_matter(service):
    content, options = clean("omn"), {"embed": "false", "wait": 600}
    types = ("application/json", "application/x-www-form-urlencoded", "text/html; charset=utf-16")
    requests = [{"content": content, "headers": {"content-type": each}} for each in types]
    for request in [*requests, {"files": {"file": ("ontology.obo.gz", content, "application/zip")}}]:
        ontology = service.post("/v1/ontologies", params=options, **request).json()
        assert (ontology["syntax"], ontology["counts"]["logical_axioms"]) == ("omn", 2)
