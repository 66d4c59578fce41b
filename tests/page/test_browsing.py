"""The hierarchy, a term's panel and queries."""

import re

from tests.page.steps import (
    BODY,
    choose,
    expect,
    expect_topic,
    go,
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
