"""Frame-exact seeking in a stock Firefox, which Mozilla's Marionette client drives."""

import io

import numpy as np
from assets.making import number
from marionette_driver import Wait
from marionette_driver.errors import NoSuchElementException
from marionette_driver.keys import Keys
from PIL import Image
from review.pages import SETTLED, SHOT_LIST, STEPS, write_review
from review.serving import Server

KEYS = {"ArrowRight": Keys.ARROW_RIGHT, "ArrowLeft": Keys.ARROW_LEFT, "Shift": Keys.SHIFT, "End": Keys.END}


def press(firefox, chord):
    firefox.find_element("css selector", "body").send_keys(*(KEYS.get(key, key) for key in chord.split("+")))


def readout(firefox):
    return int(firefox.find_element("id", "frame").text)


def on_screen(firefox):
    """Returns the index that is drawn in the frame which the browser shows."""
    video = firefox.find_element("css selector", "video")
    Wait(firefox, 20, 0.02).until(lambda _: firefox.execute_script(f"return ({SETTLED})(arguments[0])", [video]))
    picture = Image.open(io.BytesIO(firefox.screenshot(video, format="binary")))
    return number(np.asarray(picture.convert("RGB").resize((96, 64))))


def test_keys_step_to_exact_frames(firefox, film):
    firefox.navigate(write_review(film))
    # The last steps go backwards over a key frame.
    for chord, index in [*STEPS.items(), ("ArrowLeft", 59), ("ArrowLeft", 58), ("ArrowLeft", 57)]:
        press(firefox, chord)
        assert (on_screen(firefox), readout(firefox)) == (index, SHOT_LIST.frames[index]), chord


def test_a_link_opens_its_frame_and_a_pause_stops_on_the_frame_that_it_names(firefox, film):
    firefox.navigate("about:blank")
    firefox.navigate(write_review(film) + "#119")
    assert on_screen(firefox) == 19
    press(firefox, "l")
    press(firefox, " ")
    Wait(firefox, 20, 0.02).until(lambda _: readout(firefox) < 119)
    press(firefox, " ")
    assert SHOT_LIST.frames[on_screen(firefox)] == readout(firefox) < 140


def visit(firefox, address):
    """Opens a page without waiting for its video, as `navigate` would."""
    firefox.navigate("about:blank")
    firefox.execute_script("location = arguments[0]", [address])
    Wait(firefox, 20, 0.02, NoSuchElementException).until(lambda _: firefox.find_element("id", "frame").text)


def await_loading(firefox, state):
    Wait(firefox, 20, 0.02).until(lambda _: firefox.find_elements("css selector", f"[data-video={state}]"))
    Wait(firefox, 20, 0.02).until(lambda _: firefox.find_element("id", "loading").is_displayed())


def test_a_server_without_ranges_gives_exact_frames(firefox, large_film):
    write_review(large_film)
    with Server(large_film.parent, ranges=False, share=0.4) as server:
        visit(firefox, server.address + "#305")
        await_loading(firefox, "seeking")
        server.flowing.set()
        assert on_screen(firefox) == 45


def test_a_server_with_ranges_streams_and_a_stall_is_shown(firefox, large_film):
    write_review(large_film)
    with Server(large_film.parent, ranges=True, share=0.4) as server:
        visit(firefox, server.address + "#110")
        assert on_screen(firefox) == 10
        press(firefox, " ")
        await_loading(firefox, "waiting")
        press(firefox, "End")
        server.flowing.set()
        assert on_screen(firefox) == 79
