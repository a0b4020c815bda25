import numpy as np
from PIL import Image
from render.card import decoded
from render.cutting import SIZE, write
from render.workers.test_cluster import join, served  # noqa: F401 (fixtures)

from codescan_render import open_film


def test_a_cluster_draws_cuts_as_this_process_does(served, join):  # noqa: F811
    join()
    Image.new("RGB", (8, 8), "red").save("logo.png")
    camera = 'from = 3, length = 0.5, camera = { look_at = "work 1", orbit = [10, 0, 2] }'
    others = 'card.picture = "logo.png", length = 1, dissolve = 1', 'clip.setting = "works.1.clip", length = 0.5'
    reel = open_film(write(camera, *others), size=SIZE, fps=2)
    assert reel.render("a.mkv", scheduler=served.address).drawn == 4
    assert np.array_equal(decoded("a.mkv", size=SIZE), np.stack(list(reel.frames([0, 0.5, 1, 1.5]))))
