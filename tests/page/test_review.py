"""Verdicts on ranked terms, in the list and on the map."""

import re

import pytest

from tests.page.steps import (
    API,
    FOOTBALL,
    expect,
    expect_ranking,
    expect_topic,
    go,
    press,
    region,
)
from tests.running import until

REVIEW = f"{FOOTBALL}&view=terms"
# It carries its own time, so that a busy machine does not stretch the gap between two.
CLICK_AT = """(button, value) => {
    const click = new MouseEvent("click", { bubbles: true, detail: 1, clientX: 900, clientY: 200 });
    button.dispatchEvent(Object.defineProperty(click, "timeStamp", { value }));
}"""
BOXES = "(elements) => elements.map((element) => element.getBoundingClientRect().toJSON())"


def test_the_keyboard_alone_reviews_and_carves(visit, service):
    page = visit(service, "/#ontology=example&view=terms")

    def tab_to(selector):
        has_focus = "(selector) => document.activeElement.matches(selector)"
        until(lambda: page.keyboard.press("Tab") or page.evaluate(has_focus, selector), pause=0)

    tab_to("[aria-label='Add a seed']")
    page.keyboard.type("football\n")
    first, *_ = expect_ranking(page, service, seeds=["Football"])
    tab_to(".ranking li")
    page.keyboard.press("r")
    second, *_ = expect_ranking(page, service, seeds=["Football"], rejected=[first["iri"]])
    page.keyboard.press("a")
    expect_ranking(page, service, seeds=["Football"], rejected=[first["iri"]], accepted=[second["iri"]])
    expect(page.locator(".stage .progress")).to_contain_text("1 accepted, 1 rejected")
    page.keyboard.press("u")
    expect_ranking(page, service, seeds=["Football"], rejected=[first["iri"]])
    page.keyboard.press("Enter")
    expect(page.get_by_label("Term", exact=True).get_by_role("heading")).to_contain_text(second["label"])
    page.keyboard.press("Escape")
    expect(page.locator(".ranking .active")).to_be_focused()
    tab_to("nav a:first-child")
    page.keyboard.press("Enter")
    expect(region(page, "The topic")).to_be_visible()
    tab_to(".kinds .primary")
    page.keyboard.press("Enter")
    expect(region(page, "Result").locator(".guarantee .badge")).to_have_text("definitions")


def test_the_keys_work_at_once_and_undo_takes_back_only_verdicts(visit, service):
    page = visit(service, REVIEW)
    first, *_ = expect_ranking(page, service, seeds=["Football"])
    page.keyboard.press("u")
    page.keyboard.press("a")
    expect_ranking(page, service, seeds=["Football"], accepted=[first["iri"]])
    go(page, "Carve")
    go(page, "Review")
    page.get_by_label("Name of the term set").press_sequentially("rua")
    press(page, "Undo")
    expect_ranking(page, service, seeds=["Football"])
    expect(page.locator(".stage .progress")).to_contain_text("0 accepted, 0 rejected")


@pytest.mark.parametrize(("gap", "verdicts"), [(150, 1), (400, 1), (1500, 2)])
def test_two_quick_clicks_are_one_verdict(visit, service, gap, verdicts):
    page = visit(service, REVIEW)
    reject = page.locator(".ranking .reject").first
    steps = page.evaluate("history.length")
    for moment in (0, gap):
        reject.evaluate(CLICK_AT, moment)
        expect(page.locator(".stage .progress")).not_to_contain_text("0 rejected")
    rejected = page.evaluate("location.hash").count("reject=")
    assert (rejected, page.evaluate("history.length")) == (verdicts, steps + verdicts)


def test_an_acceptance_never_shrinks_the_topic(visit, service):
    def estimate_little(route):
        request = route.request.post_data_json
        is_estimate = request["accepted"] and request["size"] == "auto"
        route.fallback(post_data=request | {"size": 2} if is_estimate else request)

    size = service.ask(f"{API}/signature", seeds=["Football"])["size"]
    assert size > 2
    page = visit(service, REVIEW)
    page.route(re.compile("/signature"), estimate_little)
    page.locator(".ranking .accept").first.click()
    go(page, "Carve")
    expect(region(page, "The topic")).to_have_attribute("aria-busy", "false")
    expect(region(page, "The topic")).to_contain_text("accepted")
    expect_topic(page, size)


@pytest.mark.parametrize("width", [1280, 375])
def test_reasons_are_whole_words_and_save_is_in_reach_after_ten_verdicts(visit, service, width):
    page = visit(service, REVIEW)
    page.set_viewport_size({"width": width, "height": 720})
    ranked = expect_ranking(page, service, seeds=["Football"])
    expect(page.locator(".reason strong")).to_have_text([term["reason"]["summary"] for term in ranked])
    expect(page.locator(".ranking li", has_text=":Futsal").first).to_contain_text("kind of football")
    for key in "ar" * 5:
        page.keyboard.press(key)
    expect(page.locator(".stage .progress")).to_contain_text("5 accepted, 5 rejected")
    page.evaluate("scrollTo(0, 0)")
    expect(page.get_by_role("button", name="Save")).to_be_in_viewport()


def test_a_name_on_the_map_picks_its_term_and_a_verdict_moves_nothing(visit, service):
    page = visit(service, f"{FOOTBALL}&view=map")
    press(page, "Zoom in")
    labels = page.locator(".plot text")
    names = labels.all_text_contents()
    assert len(names) > 10
    for place, name in enumerate(names):
        box = labels.nth(place).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator(".picked bdi")).to_contain_text(name.removesuffix("…"))
    name = page.locator(".picked bdi").text_content()
    layout = "(marks) => marks.map((mark) => mark.getAttribute('transform'))"
    before = page.locator(".mark, .ring").evaluate_all(layout)
    press(page, f"Accept {name}")
    expect(page.locator(".mark.accepted")).to_have_count(1)
    expect(page.get_by_role("button", name=f"Accept {name}")).to_be_focused()
    assert page.locator(".mark, .ring").evaluate_all(layout) == before


def test_a_crowded_map_names_every_seed_and_no_label_covers_a_dot(visit, service):
    page = visit(service, f"{FOOTBALL}&seed=:Futsal&seed=:Rugby&view=map")
    page.set_viewport_size({"width": 600, "height": 720})
    page.reload()
    expect(page.locator(".plot text.strong")).to_have_count(3)
    dots = [
        (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for box in page.locator(".mark").evaluate_all(BOXES)
    ]
    for box in page.locator(".plot text").evaluate_all(BOXES):
        assert not any(box["left"] < x < box["right"] and box["top"] < y < box["bottom"] for x, y in dots)
