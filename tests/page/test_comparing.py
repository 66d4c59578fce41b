"""Classes, lists of classes and individuals, side by side."""

from tests.page.steps import API, choose, expect, paste, press, region

COMPARE = "/#ontology=example&view=distances"
PEOPLE = """Prefix(:=<urn:people#>) Ontology(
    SubClassOf(:Queen :Ruler) SubClassOf(:King :Ruler) ClassAssertion(:Man :Joseph)
    ClassAssertion(:Woman :Mary1) ClassAssertion(:Woman :Mary2) ObjectPropertyAssertion(:knows :Mary1 :Joseph)
    AnnotationAssertion(rdfs:label :Mary1 "Mary") AnnotationAssertion(rdfs:label :Mary2 "Mary"))"""


def test_classes_and_lists_are_compared_where_there_are_individuals_too(visit, service):
    page = visit(service, COMPARE)
    paste(page, "Compare", "football\ntennis")
    expect(page.locator(".chip")).to_have_count(2)
    choose(page, "With", "rugby")
    similarity = service.ask(f"{API}/similarity", a=["Football", "Tennis"], b=["Rugby"])["similarity"]
    expect(region(page, "Similarity").get_by_role("heading")).to_have_text(
        "football, tennis compared with rugby"
    )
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
    expect(page.locator(".figures", has_text="Silhouette")).to_contain_text(
        "Near 1 the groups stand well apart"
    )
    for cluster in clusters:
        fitting = service.ask(
            f"{API}/query", expression=cluster["description"]["expression"], find="individuals", limit=1000
        )
        assert cluster["medoid"]["iri"] in [each["iri"] for each in fitting["items"]]
    expect(page.get_by_role("list", name="Members").first.locator("li").first).to_have_attribute(
        "aria-setsize", str(clusters[0]["size"])
    )


def test_namesakes_slips_and_classes_without_instances_are_answered_in_plain_words(visit, service):
    service.upload(PEOPLE, name="people")
    page = visit(
        service, "/#ontology=people&view=distances&among=individuals&a=Mary&b=Joseph", refusals=[422]
    )
    alert = page.get_by_role("alert")
    expect(alert.get_by_role("button")).to_have_text(["Mary :Mary1", "Mary :Mary2"])
    press(alert, "Mary :Mary2")
    expect(region(page, "Feature by feature").locator("h3")).to_have_text("Mary :Mary2 and :Joseph")

    choose(page, "Compare", "knows som Man")
    expect(alert).to_have_text("“som” is no keyword. Did you mean “some”?")

    choose(page, "Compare", "Queen")
    choose(page, "With", "King")
    similarity = service.ask("/v1/ontologies/people/similarity", a=["Queen"], b=["King"])["similarity"]
    expect(region(page, "Similarity").locator(".figures dd").first).to_have_text(f"{similarity:.3f}")
