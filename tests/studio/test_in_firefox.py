"""The studio in a second browser engine: a stock Firefox, which Mozilla's Marionette client drives."""

from marionette_driver import Wait
from studio.directing import SCRIPT, SHORT, written

CUTS = '[[cut]]\ncard = {}\nlength = 2\n[[cut]]\ncard.background = "#ff00ff"\nlength = 2\n'
SETTLED = """
const canvas = document.querySelector(`#picture[data-quality=sharp][data-frame="${arguments[0]}"]`);
return canvas && [...canvas.getContext('2d').getImageData(2, 2, 1, 1).data];
"""


def test_typing_dragging_playing_and_undoing(firefox, start):
    studio = start(SHORT + CUTS, "--size", "320x180", "--fps", "30")
    firefox.set_window_rect(width=1280, height=900)
    firefox.navigate(f"{studio.address}#62")

    def find(selector):
        return firefox.find_element("css selector", selector)

    def corner_at(frame):
        return Wait(firefox, 60, 0.05).until(lambda _: firefox.execute_script(SETTLED, [frame]))

    assert corner_at(62) == [255, 0, 255, 255]
    find("[aria-controls=cut]").click()
    find("#add [value=' title']").click()
    firefox.actions.sequence("key", "keyboard").send_keys("sss l").perform()
    studio.until(lambda: [title["table"]["text"] for title in studio.film["titles"]] == [["sss l"]])
    assert written()["title"][0]["from"] == "62/30 s" and len(written()["cut"]) == 2

    quarter = round(find(".lanes").rect["width"] / 4)
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=find("[data-lane=cuts] .edge.end")).pointer_down()
    mouse.pointer_move(-quarter, 0, origin="pointer", duration=50).pointer_up().perform()
    studio.until(lambda: studio.film["count"] == 90)
    assert (written()["cut"][0]["length"], written()["title"][0]["from"]) == (1, "32/30 s")

    find("#play").click()
    red, green, *_ = corner_at(89)
    assert 200 < red < 255 and not green  # The title's scrim lies over the card.
    for _ in range(3):
        version = studio.film["version"]
        find("#undo").click()
        studio.until(lambda: studio.film["version"] != version)  # noqa: B023
    assert SCRIPT.read_text() == SHORT + CUTS
