"""Reading and using a lesson's figure as a student does. `figure` is the locator of a `.lesson-figure`."""

import numpy as np
from playwright.sync_api import expect

from covey.lessons.points import BOARD

_READ_BOARD = """(svg, [width]) => {
    const place = (mark) => {
        const { e, f } = mark.transform.baseVal[0].matrix;
        const { clientWidth, clientHeight } = svg.parentElement;
        return [(e * width) / clientWidth, ((clientHeight - f) * width) / clientWidth];
    };
    const all = (selector, read) => [...svg.querySelectorAll(selector)].map(read);
    const fill = (mark) => mark.getAttribute("fill");
    const fills = all(".centroid .disc", fill);
    return {
        points: all(".points path", place),
        centroids: all(".centroid", place),
        ringed: all(".ring", place),
        colours: all(".points path", fill),
        labels: all(".points path", (point) => fills.indexOf(fill(point))),
        cells: all(".cells path", fill),
    };
}"""


def settled(figure):
    expect(figure).to_have_attribute("data-state", "ready")
    return figure


def button(figure, name):
    return figure.get_by_role("button", name=name, exact=True)


def press(figure, *names):
    for name in names:
        button(figure, name).click()
        settled(figure)


def sentence(figure):
    return figure.locator(".sentence")


def board(figure):
    """What is drawn, in the board's units. A point's label is the centroid that has its colour, or -1."""
    expect(figure.locator(".board .points").first).to_be_attached()
    drawn = figure.locator(".board svg").first.evaluate(_READ_BOARD, BOARD)
    return {name: np.array(values) for name, values in drawn.items()}


def pixel(figure, x, y):
    """Where a place on the board is in the window."""
    svg = figure.locator(".board svg").first
    svg.scroll_into_view_if_needed()
    box = svg.bounding_box()
    return box["x"] + box["width"] * x / BOARD[0], box["y"] + box["height"] * (1 - y / BOARD[1])
