"""The hierarchy, a term's panel and queries."""

import re

import pytest

from tests.page.steps import (
    BODY,
    choose,
    expect,
    expect_topic,
    go,
    held,
    press,
    region,
    seeds_of,
)


def test_a_branch_or_a_query_becomes_the_topic(visit, service):
    service.upload(BODY, name="body", embed="true")
    page = visit(service, "/#ontology=body&view=browse", refusals=[422])
    press(page, "Below organ")
    page.get_by_role("link", name="kidney B:2", exact=True).click()
    term = page.get_by_label("Term", exact=True)
    expect(term).to_contain_text(re.compile(r"It filters blood\..*ren.*organ.*left kidney"))
    term.get_by_text("Terms that link to it").click()
    expect(term.locator(".facts div", has_text="part of kidney").first).to_contain_text("nephron")
    press(term, "By parts")
    press(term, "Below nephron")
    expect(term.locator(".tree bdi")).to_have_text(["nephron", "glomerulus"])
    press(term, "Take its branch")
    go(page, "Carve")
    expect_topic(page, 4)
    term.get_by_role("link", name="nephron").first.click()
    expect(term.get_by_role("heading")).to_contain_text("nephron")
    press(term, "Exclude its branch")
    expect_topic(page, 2)
    press(term, "Allow its branch")
    expect_topic(page, 4)
    press(term, "Exclude it")
    expect_topic(page, 3)
    press(term, "Take as a seed")
    expect(seeds_of(page)).to_have_text(["nephron"])

    go(page, "Browse")
    query = page.get_by_role("combobox", name="Query")
    for typed, offered in (("part", "part of"), ("some kid", "kidney")):
        query.press_sequentially(typed)
        page.get_by_role("option", name=offered).first.click()
    expect(query).to_have_value("'part of' some kidney ")
    query.press("Enter")
    expect(region(page, "Answer").locator("bdi")).to_have_text(["glomerulus", "nephron"])
    choose(page, "Query", "kidney adn organ")
    expect(page.get_by_role("alert")).to_have_text("“adn” is no keyword. Did you mean “and”?")


def test_the_hierarchy_opens_down_to_a_term_that_is_looked_up(visit, service):
    siblings = "".join(f"SubClassOf(:K{number} :Middle) " for number in range(60))
    text = f"Prefix(:=<urn:wide#>) Ontology({siblings} SubClassOf(:Middle :Top) SubClassOf(:Leaf :K59))"
    service.upload(text, name="wide")
    page = visit(service, "/#ontology=wide&view=browse")
    choose(page, "Query", "Leaf")
    hierarchy = region(page, "Hierarchy")
    expect(hierarchy.locator("bdi")).to_have_text([":Top", ":Middle", ":K59", ":Leaf"])
    expect(hierarchy.locator("[aria-current]")).to_have_text(":Leaf")
    expect(page.get_by_role("list", name="Above it").locator("bdi")).to_have_text([":Top", ":Middle", ":K59"])
    press(hierarchy, "Show more (59 left)")
    expect(hierarchy.locator("bdi").get_by_text(":K1", exact=True)).to_be_visible()
    expect(hierarchy.locator("[aria-current]")).to_have_text(":Leaf")


def test_a_branch_too_large_to_rank_from_is_still_carved_or_excluded(visit, service):
    many = "".join(f"SubClassOf(:K{number} :Many) " for number in range(10_001))
    text = f"Prefix(:=<urn:many#>) Ontology({many} SubClassOf(:Many :Top) SubClassOf(:Few :Top))"
    service.upload(text, name="many", embed="true")
    page = visit(service, "/#ontology=many&query=Many")
    expect_topic(page, 10_002)
    expect(region(page, "Module").locator(".size strong")).to_be_visible()
    go(page, "Review")
    expect(page.get_by_role("alert")).to_contain_text("at most 10,000 terms, and this topic has 10,002")
    page.goto(f"{service.url}/#ontology=many&seed=:Top&size=10004&except=Many")
    expect(page.get_by_role("list", name="The topic’s terms").locator("bdi")).to_have_text([":Top", ":Few"])


def test_tab_completes_a_name_and_leaves_a_whole_one(visit, service):
    service.upload(BODY, name="completed")
    page = visit(service, "/#ontology=completed&view=browse")
    query = page.get_by_role("combobox", name="Query")

    def tab_after(typed):
        query.press_sequentially(typed)
        expect(page.locator(".combobox:not([data-loading]) [role=option]").first).to_be_visible()
        query.press("Tab")

    tab_after("'part o")
    tab_after("some kid")
    expect(query).to_have_value("'part of' some kidney ")
    expect(query).to_be_focused()
    tab_after("and organ")
    expect(query).not_to_be_focused()
    expect(query).to_have_value("'part of' some kidney and organ")


def test_a_double_click_on_a_button_counts_once(visit, service):
    service.upload(BODY, name="clicked")
    page = visit(service, "/#ontology=clicked&view=browse&term=B:4&query=B:2&query=B:3")
    page.get_by_role("button", name="Remove B:2").dblclick()
    expect(page.locator(".chip")).to_have_text([re.compile("B:3")])
    page.get_by_role("button", name="Exclude its branch").dblclick()
    expect(page.get_by_role("button", name="Allow its branch")).to_be_visible()


@pytest.mark.parametrize("excluded", [20, 120])
def test_an_exclusion_takes_out_only_what_it_names(visit, service, excluded):
    sizes = {"Red": excluded, "Green": 35, "Rock": 300}
    kinds = "".join(f"SubClassOf(:{name}{n} :{name}) " for name, size in sizes.items() for n in range(size))
    text = f"Prefix(:=<urn:fruit#>) Ontology({kinds} SubClassOf(:Red :Fruit) SubClassOf(:Green :Fruit))"
    path = f"/v1/ontologies/{service.upload(text, name=f'fruit{excluded}', embed='true')['id']}"
    before = [term["curie"] for term in service.ask(f"{path}/signature", seeds=["Fruit"])["terms"]]
    kept = [name for name in before if "Red" not in name]
    assert ":Red" in before and ":Green" in kept

    page = visit(service, f"/#ontology=fruit{excluded}&seed=:Fruit&term=:Red")
    expect_topic(page, len(before))
    press(page, "Exclude its branch")
    expect_topic(page, len(kept))
    expect(page.locator(".suggestions", has_text="Red")).to_have_count(0)

    go(page, "Review")
    ranked = service.ask(f"{path}/rank", seeds=["Fruit"], offset=1, limit=1000)["items"]
    others = [term["curie"] for term in ranked if "Red" not in term["curie"]]
    expect(page.locator(".ranking h2 bdi")).to_have_text(others[:30])
    expect(page.locator(".ranking .reason")).to_have_count(30)
    expect(page.locator(".stage .progress")).to_contain_text(f"About {len(kept) - 1} more")
    press(page, "Next")
    expect(page.locator(".ranking h2 bdi")).to_have_text(others[30:60])

    page.goto(f"{service.url}/#ontology=fruit{excluded}&seed=:Fruit&term=:Green")
    expect_topic(page, len(before))
    press(page, "Exclude it")
    expect_topic(page, len(before) - 1)


def test_a_slow_first_view_shows_that_it_is_working(visit, service):
    skos = "<http://www.w3.org/2004/02/skos/core#"
    concepts = f"ClassAssertion({skos}Concept> :wide) ClassAssertion({skos}Concept> :narrow)"
    text = f"Prefix(:=<urn:slow#>) Ontology({concepts} ObjectPropertyAssertion({skos}broader> :narrow :wide))"
    service.upload(text, name="slow", embed="true")
    page = visit(service)
    with held(page, re.compile("/roots|/signature")):
        for state in ("seed=:wide", "view=browse"):
            page.goto(f"{service.url}/#ontology=slow&{state}")
            expect(page.locator(".stage").get_by_text("Working…")).to_be_visible()
        expect(region(page, "Hierarchy")).to_have_text("Working…")
    expect(region(page, "Hierarchy").locator("bdi")).to_have_text([":wide", "skos:Concept"])
