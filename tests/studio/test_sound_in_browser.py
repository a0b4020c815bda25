"""The sound that the browser plays stays in step with the picture that it shows."""

import wave

import numpy as np
import pytest
from studio.directing import SHORT

RATE, FPS, SECONDS = 48000, 30, 3
LOWEST, CLIMB = 1000, 2000
"""The soundtrack's tone starts at this many Hz and climbs by this many a second, so its pitch tells its time."""
LISTEN = """() => {
  const { play } = Audio.prototype, canvas = document.getElementById('picture'), context = new AudioContext();
  const analyser = new AnalyserNode(context, { fftSize: 1024, smoothingTimeConstant: 0 }), bins = new Float32Array(512);
  window.heard = [];
  Audio.prototype.play = function () {
    if (!window.sound) context.createMediaElementSource(this).connect(analyser).connect(context.destination);
    window.sound = this;
    context.resume();
    return play.call(this);
  };
  new MutationObserver(() => {
    analyser.getFloatFrequencyData(bins);
    const loudest = Math.max(...bins), pitch = (bins.indexOf(loudest) * context.sampleRate) / 1024;
    if (canvas.dataset.quality === 'playing' && loudest > -40) heard.push([Number(canvas.dataset.frame), pitch]);
  }).observe(canvas, { attributeFilter: ['data-frame'] });
}"""


def test_the_picture_follows_the_sound_even_after_that_jumps(open_tab):
    times = np.arange(6 * RATE) / RATE
    with wave.open("climb.wav", "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes((20000 * np.sin(2 * np.pi * (LOWEST + CLIMB * times / 2) * times)).astype("<i2").tobytes())
    script = SHORT.replace("\n\n", '\naudio = "climb.wav"\naudio_in = 1\naudio_fade = 0\n\n', 1)
    tab = open_tab(
        f"{script}[[cut]]\ncard = {{}}\nlength = {SECONDS + 1}\n", "--size", "160x90", "--fps", str(FPS), frame=15
    )
    tab.studio.until(lambda: all(key for *_, key in tab.studio.latest["segments"]["segments"]))
    tab.page.evaluate(LISTEN)
    tab.button("Play").click()
    # A sound device that stalls falls behind the page's clock in this way.
    tab.page.wait_for_function("() => heard.at(-1)?.[0] > 45 && (sound.currentTime -= 0.6)")
    tab.settle(frame=tab.studio.film["count"] - 1)
    frames, pitches = np.array(tab.page.evaluate("heard")).T
    lag = frames / FPS - ((pitches - LOWEST) / CLIMB - 1)
    for stretch in frames <= 45, frames > 80:
        assert np.median(lag[stretch]) == pytest.approx(0, abs=0.15)
