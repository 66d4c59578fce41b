import json

import pytest

MODULES = "/v1/ontologies/example/modules"
WANTED = [":Football", ":MentholSpray"]
SPREADSHEET = (
    "\ufeffMy terms;\r\n;\r\nLabel;CURIE\r\nsoccer;:Football\r\n;\r\nmenthol spray;:MentholSpray\r\n"
)


@pytest.mark.parametrize(
    "request_options",
    [
        {"json": {"terms": WANTED, "type": "bot"}},
        {"content": "\ufeff" + json.dumps({"terms": WANTED, "type": "bot"})},
        {"content": "# terms\n:Football # a game\n\n:MentholSpray\n", "params": {"type": "bot"}},
        {
            "content": "<https://example.org/leisure#Football>\r\nmenthol spray".encode("utf-16"),
            "params": {"type": "bot"},
        },
        {"content": SPREADSHEET, "params": {"type": "bot"}, "headers": {"content-type": "text/csv"}},
        {"files": {"terms": ("t.csv", SPREADSHEET)}, "data": {"type": "bot", "column": "2"}},
        {"files": {"terms": ("t.csv", SPREADSHEET)}, "params": {"type": "bot", "wait": 60}},
        {"json": {"terms": WANTED}, "params": {"type": "bot"}},
        {"json": {"terms": WANTED, "type": "bot"}, "params": {"type": "top"}},
        {"files": {"terms": ("t.txt", ":Football\n")}, "data": {"type": "bot", "terms": ":MentholSpray"}},
    ],
)
def test_terms_may_come_as_json_or_as_a_file(service, request_options):
    reply = service.post(MODULES, **request_options)
    assert reply.status_code == 201, reply.text
    assert sorted(term["curie"] for term in reply.json()["signature"]) == WANTED
    assert reply.json()["parameters"]["type"] == "bot"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ('{"terms": [', "invalid_json"),
        ('{"terms": ["\\ud800"]}', "invalid_json"),
        (b'{"terms": ["\xff"]}', "invalid_json"),
        pytest.param("[" * 100_000, "invalid_json", id="deep"),
        ('["Football"]', "invalid_request"),
        ('{"terms": ["Football"], "tpye": "bot"}', "invalid_request"),
        ("", "no_terms"),
    ],
)
def test_a_bad_body_is_refused(service, content, code):
    reply = service.post(MODULES, content=content)
    assert (reply.status_code, reply.json()["code"]) == (422, code)


def test_an_invalid_field_is_named_and_explained_in_the_callers_words(service):
    size = service.post(MODULES, json={"seeds": ["Football"], "size": "big"}).json()
    assert {each["field"] for each in size["errors"]} == {"size"}
    name = service.post("/v1/ontologies", params={"name": "a/b"}).json()
    assert name["detail"] == "name: Should hold no / and no control character."
