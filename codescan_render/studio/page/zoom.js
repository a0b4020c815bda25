// Stretches the timeline about the pointer or the playhead, and keeps the playhead in sight.

import { clamp, find } from './dom.js';
import { onShortcut } from './typing.js';

/** @import { StudioPlayer } from './messages.js' */

/** The widest that the lanes may be, in device pixels, since a browser limits the size of a canvas. */
const WIDEST_PX = 16000;
const STEP = 1.5;

/** @param {HTMLElement} element @param {StudioPlayer} player */
export function zoomable(element, player) {
  const lanes = find('.lanes', HTMLElement, element),
    playhead = find('.playhead', HTMLElement, element);
  let zoom = 1;

  /** @param {number} factor @param {number} clientX */
  function stretch(factor, clientX) {
    const { left, width } = lanes.getBoundingClientRect(),
      before = zoom;
    zoom = clamp(zoom * factor, 1, (zoom * WIDEST_PX) / devicePixelRatio / width);
    element.style.setProperty('--zoom', String(zoom));
    element.scrollLeft += lanes.getBoundingClientRect().left + ((clientX - left) * zoom) / before - clientX;
  }

  element.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    stretch(STEP ** -clamp(event.deltaY / 100, -1, 1), event.clientX);
  };
  onShortcut((event) => {
    const factor = { '+': STEP, '=': STEP, '-': 1 / STEP }[event.key];
    if (factor && !event.ctrlKey && !event.metaKey) stretch(factor, playhead.getBoundingClientRect().left);
  });
  let shown = player.film;
  player.addEventListener('load', () => {
    const { output, take } = player.film;
    if (output !== shown.output || take !== shown.take) stretch(0, 0);
    shown = player.film;
  });
  player.addEventListener('change', () => {
    if (zoom === 1) return;
    const { left, width } = element.getBoundingClientRect(),
      x = playhead.getBoundingClientRect().left - left;
    if (x < 0 || x > width) element.scrollLeft += x - width / 8;
  });
}
