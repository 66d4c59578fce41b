from tests.page.steps import API, choose, expect, paste, press, region

COMPARE = "/#ontology=example&view=distances"


def test_classes_and_lists_are_compared_where_there_are_individuals_too(visit, service):
    page = visit(service, COMPARE)
    paste(page, "Compare", "football\ntennis")
    expect(page.locator(".chip")).to_have_count(2)
    choose(page, "With", "rugby")
    similarity = service.ask(f"{API}/similarity", a=["Football", "Tennis"], b=["Rugby"])["similarity"]
    expect(region(page, "Similarity").get_by_role("heading")).to_have_text("football, tennis and rugby")
    expect(page.locator(".figures dd").first).to_have_text(f"{similarity:.3f}")


def test_distances_name_their_pair_and_show_ties_and_whole_clusters(visit, service):
    page = visit(service, COMPARE)
    press(page, "Individuals")
    for box, name in (("Compare", "lentil curry"), ("With", "chicken curry")):
        page.get_by_role("combobox", name=box, exact=True).fill(name)
        page.keyboard.press("Tab")
    distance = service.ask(f"{API}/distance", a="LentilCurry", b="ChickenCurry")["distance"]
    compared = region(page, "Feature by feature")
    expect(compared.locator("h3 bdi")).to_have_text(["lentil curry", "chicken curry"])
    expect(compared.locator(".figures dd").first).to_have_text(f"{distance:.4f}")
    expect(page.get_by_role("row", name="vegetarian dish").first.locator(".badge")).to_have_text(
        ["yes", "no"]
    )

    near = service.ask(f"{API}/neighbors", of="LentilCurry", limit=12)["items"]
    ties = {each["distance"]: each["tied"] for each in near if each["tied"] > 1}
    expect(region(page, "Neighbours").get_by_role("button")).to_have_count(12)
    expect(region(page, "Neighbours").locator("td .hint")).to_contain_text(
        [f"{n} are tied" for n in ties.values()]
    )
    assert ties

    press(page, "Find clusters")
    clusters = service.ask(f"{API}/clusters")["clusters"]
    expect(page.locator(".clusters > li > p bdi")).to_have_text(
        [each["medoid"]["label"] for each in clusters]
    )
    expect(page.get_by_role("list", name="Members").first.locator("li").first).to_have_attribute(
        "aria-setsize", str(clusters[0]["size"])
    )
