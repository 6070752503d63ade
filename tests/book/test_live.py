"""The live figures, moved as a reader would and held to the package outside the browser."""

import json
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import course_code as cc
from course_code.messages import topic
from course_code.plots.style import DARK, ROLES
from tests.book.browsing import PHONE, SERIOUS

pytestmark = pytest.mark.xdist_group("live")

PAGES = ["", "iou/", "errors/", "average-precision/", "set-matching/"]


def scenes_in(site, path):
    page = BeautifulSoup((site / path / "index.html").read_text(encoding="utf-8"), "html.parser")
    return [place["data-live"] for place in page.select("[data-live]")]


class Figure:
    """A reader's hands. `boxes` is where they mean the boxes to be, not what the page reports."""

    def __init__(self, place):
        self.place, self.page = place, place.page
        self.scene = json.loads(place.get_attribute("data-live"))
        self.boxes = np.array(self.scene["start"]["boxes"], dtype=float)
        place.locator(".move").click()
        expect(place.locator(".live-body")).to_be_visible()

    def __getitem__(self, selector):
        return self.place.locator(selector)

    def box(self, row):
        name = self.scene["words"]["box"].format(name=self.scene["names"][row])
        return self.place.get_by_role("application", name=name, exact=True)

    def choose(self, row):
        name = self.page.get_by_text(self.scene["names"][row], exact=True)
        self[".card"].filter(has=name).click()
        expect(self.box(row)).to_have_class(re.compile("selected"))

    def path(self, row, by, grip=".inside"):
        """Where on the screen a drag of so many of the scene's units starts and ends."""
        self.choose(row)
        self[".board"].evaluate("(board) => board.scrollIntoView({ block: 'center' })")
        held, picture = (self.box(row).locator(part).bounding_box() for part in (grip, ".."))
        start = np.array([held["x"] + held["width"] / 2, held["y"] + held["height"] / 2])
        units = np.ptp(np.reshape(self.scene["extent"], (2, 2)), axis=0)
        edges = {".inside": [1, 1, 1, 1], ".nw": [1, 1, 0, 0], ".se": [0, 0, 1, 1]}[grip]
        self.boxes[row] = (self.boxes[row] + np.tile(by, 2) * edges).round(6)
        return start, start + by / units * [picture["width"], picture["height"]]

    def drag(self, row, by, grip=".inside"):
        start, end = self.path(row, np.array(by), grip)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def score(self, row, value):
        self.choose(row)
        self["[name=scores]"].fill(str(value))

    def reset(self):
        self[".restart"].click()
        self.boxes = np.array(self.scene["start"]["boxes"], dtype=float)

    def shows(self, selector, texts):
        expect(self[selector]).to_have_text([text.replace("-", "−") for text in texts])


@pytest.fixture(scope="module")
def lent(stay):
    """One page, and so one start of Python, for the scenes of every page."""
    return stay("iou/")


@pytest.fixture
def figure(lent, site):
    def add(path, number=0):
        lent.evaluate(
            """async (scene) => {
                const place = Object.assign(document.createElement("span"), { className: "live", id: "guest" });
                place.dataset.live = scene;
                document.querySelector("h1").after(place);
                (await import("../assets/movable.js")).addMoveButton(place);
            }""",
            scenes_in(site, path)[number],
        )
        return Figure(lent.locator("#guest"))

    yield add
    lent.evaluate("document.querySelector('#guest')?.remove()")


def check_squares(figure):
    texts = []
    for name, truth, box in zip(
        ["side 10", "side 2"], figure.scene["truths"], figure.boxes, strict=True
    ):
        texts += [
            name,
            f"intersection {round(cc.intersection(truth, box), 2):g}",
            f"union {round(cc.union(truth, box), 2):g}",
            f"IoU {cc.iou(truth, box):.2f}",
            f"GIoU {cc.giou(truth, box):.2f}",
            "match" if cc.iou(truth, box) >= cc.THRESHOLD else "no match",
        ]
    figure.shows(".card > span", texts)


def check_cups(figure, threshold=0.5, scores=(0.95, 0.9, 0.8, 0.6), second="vase", language="en"):
    found = cc.Detections(figure.boxes, scores, ["cup", second, "cup", "cup"])
    errors = cc.find_errors(cc.Truths(figure.scene["truths"], "cup"), found, threshold)
    words = [topic("figures/terms")[verdict][language] for verdict in errors.verdicts]
    figure.shows(".card > :last-child", words)
    best = cc.pairwise_iou(figure.boxes, figure.scene["truths"]).max(axis=1)
    figure.shows(".card > :nth-child(3)", [f"IoU {value:.2f}" for value in best])
    expect(figure[".note.missed"]).to_have_count(errors.counts["missed"])


def check_ranking(figure, scores):
    truths = cc.Truths(figure.scene["truths"], images=[1, 1, 2, 2, 2])
    curve = cc.precision_recall(
        truths, cc.Detections(figure.boxes, scores, 0, [1, 1, 2, 1, 1, 2, 2])
    )
    cards = zip(curve.rows, curve.scores, curve.correct, strict=True)
    figure.shows(".card", [f"{'ABCDEFG'[k]}{s:.2f}{'TP' if hit else 'FP'}" for k, s, hit in cards])
    expect(figure[".headline"]).to_have_text(f"all-point AP {curve.average_precision():.3f}")
    axes, walk = (
        np.array(re.split("[ ,]", figure[line].get_attribute("points")), float).reshape(-1, 2)
        for line in (".axis", ".walk")
    )
    drawn = (walk - axes[1]) / [axes[2, 0] - axes[1, 0], (axes[0, 1] - axes[1, 1]) / 1.1]
    assert drawn == pytest.approx(np.column_stack([curve.recall, curve.precision]))


def check_slots(figure, rule):
    scene = figure.scene
    total = rule(scene["probabilities"], figure.boxes, scene["truth_labels"], scene["truths"]).total
    figure.shows(".matrix b", [f"{entry:.4f}" for entry in total.flat])
    figure.shows(".chosen b", [f"{total[pair]:.4f}" for pair in cc.assign(total).pairs])


def test_squares_show_the_chapters_numbers_and_follow_a_drag(figure):
    squares = figure("iou/")
    squares.shows(".label", ["IoU 0.82", "IoU 0.33"])
    check_squares(squares)
    for row, by, grip in (0, [1.5, -2], ".inside"), (1, [1, 3], ".se"), (1, [-4.25, 2], ".inside"):
        squares.drag(row, by, grip)
        check_squares(squares)
    squares.reset()
    check_squares(squares)


def test_cups_follow_boxes_scores_classes_and_the_threshold(figure):
    cups = figure("errors/")
    cups.shows(".card > :last-child", ["mislocated", "wrong class", "correct", "duplicate"])
    cups.drag(0, [75, -40])
    cups.drag(2, [20, 20], ".nw")
    check_cups(cups)
    cups.reset()
    cups.score(3, 0.99)
    cups.choose(1)
    cups["select"].select_option(label="cup")
    cups["[name=threshold]"].fill("0.3")
    check_cups(cups, 0.3, [0.95, 0.9, 0.8, 0.99], "cup")


def test_the_ranking_and_curve_follow_boxes_and_scores(figure):
    balls, scores = figure("average-precision/"), [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3]
    expect(balls[".headline"]).to_have_text("all-point AP 0.614")
    check_ranking(balls, scores)
    balls.drag(0, [40, 0])
    balls.score(6, 0.85)
    check_ranking(balls, [*scores[:6], 0.85])


@pytest.mark.parametrize(("number", "rule"), [(0, cc.teaching_cost), (1, cc.detr_cost)])
def test_the_cost_matrix_follows_the_slots(figure, number, rule):
    slots = figure("set-matching/", number)
    check_slots(slots, rule)
    slots.drag(1, [0.4, -0.1])
    slots.drag(0, [-0.1, 0.05], ".nw")
    check_slots(slots, rule)


def all_correct(cups):
    cups.drag(0, [-20, 10])
    cups.drag(3, [-160, -85])
    cups.choose(1)
    cups["select"].select_option(label="cup")


def perfect(balls):
    balls.drag(5, [-10, 8])
    best_order(balls, last=(1, 4))


def best_order(balls, last=(1, 4, 5)):
    for row in last:
        balls.score(row, 0.1)


SOLUTIONS = {
    "same_iou": lambda squares: squares.drag(0, [4, 0]),
    "cover": lambda squares: (squares.drag(1, [-1, 0]), squares.drag(1, [1, 1], ".se")),
    "all_correct": all_correct,
    "outrank": lambda cups: cups.score(3, 0.85),
    "stricter": lambda cups: cups["[name=threshold]"].fill("0.7"),
    "best_order": best_order,
    "perfect": perfect,
    "swap": lambda slots: (slots.drag(0, [-0.54, 0]), slots.drag(1, [0.56, 0])),
    "pass_over": lambda slots: (slots.drag(0, [-0.54, 0]), slots.drag(1, [0.3, 0])),
    "take_over": lambda slots: slots.drag(1, [0.1, 0]),
    "far_off": lambda slots: (slots.drag(0, [0.5, 0]), slots.drag(1, [0.3, 0])),
}


@pytest.mark.parametrize(
    ("path", "number"), [(path, 0) for path in PAGES] + [("errors/", 1), ("set-matching/", 1)]
)
def test_each_challenge_starts_unmet_and_can_be_solved(figure, path, number):
    live = figure(path, number)
    for k, challenge in enumerate(live.scene["challenges"]):
        expect(live[".met"]).to_have_count(0)
        expect(live[".solved"]).to_have_count(k)  # Reset keeps what has been solved
        SOLUTIONS[challenge["name"]](live)
        expect(live[".lesson"].nth(k)).to_contain_text(challenge["lesson"])
        live.reset()
    expect(live[".solved"]).to_have_count(len(live.scene["challenges"]))


def test_keys_move_and_resize_within_the_picture_and_changes_are_announced(figure):
    squares = figure("iou/")
    keyboard = squares.page.keyboard
    expect(squares.box(0)).to_be_focused()
    for key in ["Tab", *["ArrowLeft"] * 3, "Shift+ArrowDown"]:
        keyboard.press(key)
    squares.boxes[1] += [-0.75, 0, -0.75, 0.25]
    check_squares(squares)
    expect(squares[".announcer"]).to_contain_text(
        "side 2, match, intersection 3.5, union 5, IoU 0.70"
    )
    for key in ["Shift+ArrowLeft"] * 9 + ["ArrowUp"] * 30:
        keyboard.press(key)
    left, top = squares.boxes[1, 0], squares.scene["extent"][1]
    squares.boxes[1] = [left, top, left + 0.5, top + 2.25]
    check_squares(squares)


def test_roles_have_the_colours_of_the_still_figures(figure):
    cups = figure("errors/")
    colour = """(box, [role, scheme]) => {
        [box.dataset.role, document.body.dataset.mdColorScheme] = [role, scheme];
        return getComputedStyle(box).getPropertyValue("--role");
    }"""
    for role in ROLES.keys() - {"truth", "missed", "ignored"}:
        dark, light = (cups.box(0).evaluate(colour, [role, s]) for s in ("slate", "default"))
        assert dark == DARK[ROLES[role][0]]
        # The page darkens two of the light colours a little, for the sake of small text.
        channels = [list(bytes.fromhex(value[1:])) for value in (light, ROLES[role][0])]
        assert channels[0] == pytest.approx(channels[1], abs=16)


@pytest.mark.parametrize("path", PAGES[1:])
def test_axe_finds_nothing_serious(figure, axe, path):
    live = figure(path)
    SOLUTIONS[live.scene["challenges"][0]["name"]](live)
    expect(live[".solved"]).not_to_have_count(0)
    live.page.evaluate(axe)
    for scheme in "slate", "default":
        live.page.evaluate("(scheme) => (document.body.dataset.mdColorScheme = scheme)", scheme)
        assert live.page.evaluate(SERIOUS, "#guest") == []


def test_a_phone_loads_on_the_first_press_drags_by_touch_scrolls_and_prints_the_still(visit):
    page = visit("zh/", viewport=PHONE, has_touch=True, is_mobile=True)
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert any(name.endswith("/movable.js") for name in fetched)
    assert not [name for name in fetched if re.search(r"/live/|/python/|worker\.js|\.whl", name)]
    cups, still = Figure(page.locator(".live")), page.locator(".figure img")
    expect(still).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    screen = page.context.new_cdp_session(page)

    def swipe(start, end):
        points = [[{"x": x, "y": y}] for x, y in np.linspace(start, end, 6).tolist()]
        for kind, at in zip(["Start", *["Move"] * 5, "End"], [*points, []], strict=True):
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": at})

    path = cups.path(0, np.array([-20, -75]))
    scrolled = page.evaluate("scrollY")
    swipe(*path)
    check_cups(cups, language="zh")
    assert page.evaluate("scrollY") == scrolled
    picture = cups[".image"].bounding_box()
    empty = np.array([picture["x"] + picture["width"] / 2, picture["y"] + picture["height"] - 5])
    swipe(empty, empty - [0, 120])
    page.wait_for_function("(before) => scrollY > before", arg=scrolled)
    check_cups(cups, language="zh")

    page.emulate_media(media="print")
    expect(still).to_be_visible()
    expect(cups.place).to_be_hidden()
    page.emulate_media(media="screen")
    cups[".close"].click()
    expect(still).to_be_visible()
    expect(cups[".move"]).to_be_focused()


@pytest.mark.parametrize("lost", ["figure.js", "figure.css", "pyodide.mjs"])
def test_a_lost_download_is_reported_and_the_still_stays(browser, address, lost):
    with browser.new_context() as context:
        context.route(f"**/{lost}", lambda route: route.abort())
        page = context.new_page()
        page.goto(address)
        page.locator(".move").click()
        expect(page.locator(".live")).to_contain_text("Check your connection")
        expect(page.locator(".figure img")).to_be_visible()
