"""The page, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from hygm_client.view import page as pages
from hygm_client.view.scene import Link, Scene, Thing, marked
from hygm_procedures.corpus.artifacts import edge
from tests.support.changes import merge
from tests.support.command import hygm_in_process
from tests.support.episodes import backed, gi, insight
from tests.support.turns import lives, stating

HOSTILE = "</script><img src=x onerror=\"document.title='taken'\"><!-- 😀"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not (path := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens page.html. It must ask for nothing else, and report no error."""
    page, seen = browser.new_page(offline=True), []
    page.on("request", lambda request: seen.append(request.url))
    page.on("pageerror", seen.append)
    page.on("console", lambda message: message.type == "error" and seen.append(message.text))
    yield lambda: page.goto((tmp_path / "page.html").as_uri()) and page
    assert seen == [page.url]
    page.close()


def drawn(page):
    return sorted(page.evaluate("nodes.get().map((node) => node.label)"))


def test_a_fact_shows_its_evidence_as_text_and_the_slider_goes_back_in_time(client, uri, tmp_path, show):
    moved = stating(f"{HOSTILE} [I|User] moved to [Graz|Location]", "lives_in", "2024-01-01")
    client.ingest("ada", "<b>s</b>", [lives("Porto", "2022-01-01"), moved])
    client.adopt("ada", client.propose("ada", [merge("Location", "Place")]).version)
    hygm_in_process("view", "ada", "-o", tmp_path / "page.html", HYGM_URI=uri)
    page = show()
    expect(page.locator(".fact.ended")).to_contain_text("User lives in Portountil 2024-01-01")

    page.locator(".fact", has_text="Graz").click()
    expect(page.locator("blockquote")).to_have_text(f"{HOSTILE} I moved to Grazuser, in <b>s</b> · 2024-01-01")
    expect(page.locator("mark")).to_have_text(["I", "Graz"])
    assert (page.title(), page.locator("img, b").count(), drawn(page)) == ("ada · hygm", 0, ["Graz", "Porto", "User"])

    page.get_by_label("As known on").press("ArrowLeft")
    expect(page.locator(".fact:not(.ended)")).to_have_text(["User lives in Porto2022-01-01"])
    assert drawn(page) == ["Porto", "User"]

    page.get_by_role("button", name="Ontology").click()
    expect(page.locator("article").first).to_contain_text("merge Location into Place")


def test_a_corpus_shows_quotes_and_hides_its_dashed_insights(client, uri, tmp_path, show):
    links = [edge("episode:e1", "HAS_INSIGHT", f"insight:{number}") for number in (1, 2)]
    client.corpus_load("shows", gi("e1", *backed(1, "Soil matters.", at=65_000), insight(2, "A guess."), *links))
    hygm_in_process("view", "--corpus", "shows", "-o", tmp_path / "page.html", HYGM_URI=uri)
    page = show()
    page.locator(".fact", has_text="Soil").click()
    expect(page.locator("blockquote")).to_contain_text("Soil matters.Quote, at 1:05")
    assert page.evaluate("nodes.get().filter((n) => n.shapeProperties.borderDashes).map((n) => n.label)") == [
        "A guess."
    ]
    page.get_by_label("Hide ungrounded insights").check()
    assert drawn(page) == ["Soil matters.", "Tech", "e1"]


def test_a_large_graph_starts_from_a_neighbourhood_and_the_rest_can_be_found(tmp_path, show):
    things = [Thing(id=str(number), text=f"thing {number}.", type="Topic") for number in range(20_000)]
    links = [Link(head="0", relation="likes", tail=thing.id) for thing in things[1:]]
    pages.write(tmp_path / "page.html", Scene(title="Large", start="0", things=things, links=links))
    page = show()
    assert len(drawn(page)) < 100
    assert "thing 77." not in drawn(page)
    page.get_by_label("Find a name").fill("thing 77.")
    page.locator(".fact").click()
    assert "thing 77." in drawn(page)


def test_an_empty_graph_says_so(tmp_path, show):
    pages.write(tmp_path / "page.html", Scene(title="Empty", start=None, things=[], links=[]))
    expect(show().locator("#facts")).to_have_text("Nothing to show.")


def test_overlapping_spans_lose_no_text():
    assert marked("New York City", [(4, 13, "tail"), (0, 8, "head")]) == [("New York", "head"), (" City", "tail")]
