"""A designer's hands on a bare model that has thousands of nodes."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from studio.directing import difference, rendered, written
from studio.test_scenes import write_model


def test_a_model_is_dressed_animated_and_filmed_from_the_page(open_tab, tmp_path_factory):
    Image.new("RGB", (32, 32), "#ff00ff").save(still := tmp_path_factory.mktemp("desktop") / "still.png")
    options = "--script", str(write_model(empties=3000)), "--size", "160x90", "--fps", "2"
    tab = open_tab(None, *options, frame=1, plays=False)
    page, box = tab.page, tab.picture.bounding_box()
    expect(page.get_by_role("tab")).to_have_text(["Design", "Cut", "Render"])
    assert tab.studio.post("take/begin", seconds=0).status == 400

    def click(share):
        page.mouse.click(box["x"] + share * box["width"], box["y"] + box["height"] / 2)

    def enter(label, text):
        tab.field(label).fill(text)
        page.keyboard.press("Enter")

    click(0.3)
    tab.after(tab.field('nodes.Monitor 27".visible switch').uncheck)
    enter("Add to nodes", "cube")
    tab.field("Form of nodes.Cube.001.scale").select_option("numbers")
    tab.after(lambda: enter("nodes.Cube.001.scale 2", "2"))
    assert written()["nodes"] == {'Monitor 27"': {"visible": False}, "Cube.001": {"scale": [1, 2, 1]}}
    assert page.locator("option").count() < 1000

    tab.after(lambda: tab.drop_from_desktop(tab.picture, still, 0.9))
    expect(page.locator('.card[data-key="screens.__proto__"]')).to_contain_text("still.png")
    assert np.abs(tab.pixels()[45, 144] - [255, 0, 255]).max() < 30

    tab.show("Cut")
    tab.after(lambda: tab.field("set.camera").select_option("Side"))
    page.locator("[data-part=animate] summary").click()
    enter("Add to animate", "paint.2 colour")
    tab.after(lambda: enter("animate.materials.Paint.2.colour key 2 value", "red"))
    tab.button("Second camera").click()
    tab.says("#target", "the point")
    click(0.24)
    tab.says("#target", "7")
    tab.after(tab.button("Set key").click)
    [cut] = written()["cut"]
    assert (cut["camera"]["look_at"], cut["animate"]) == (
        "7",
        {"materials": {"Paint.2": {"colour": ["#808080", "red"]}}},
    )
    assert difference(tab.pixels(), rendered(0.5, size="160x90", fps=2)) < 0.01
