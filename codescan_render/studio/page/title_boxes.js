// A box round each title on the picture, by which it is dragged.

import { showTab } from './chrome.js';
import { $, listen, make } from './dom.js';
import { cutAt } from './selection.js';
import { ask, edit, notify, publish } from './server.js';

/** @import { StudioPlayer, TitleBox } from './messages.js' */

const CLICK_PX = 4;
/** The boxes wait until the playhead has rested this long, so that a scrub asks only for pictures. */
const REST_MS = 120;

/** @param {StudioPlayer} player */
export function titleBoxes(player) {
  const layer = $('title-boxes');
  let [timer, dragging, asked] = [0, false, ''];

  /** @param {TitleBox} title @param {number} frame */
  function boxFor({ kind, index, box: [left, top, right, bottom] }, frame) {
    const box = make('div', { className: 'title-box', title: 'Drag to move this title' });
    box.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(' ');
    box.onpointerdown = (press) => {
      if (press.button) return;
      const { width, height } = layer.getBoundingClientRect(),
        gesture = crypto.randomUUID(),
        listening = new AbortController();
      /** @param {PointerEvent} event */
      const pointermove = ({ clientX, clientY }) => {
        const [x, y] = [clientX - press.clientX, clientY - press.clientY];
        dragging ||= Math.hypot(x, y) > CLICK_PX;
        if (!dragging) return;
        box.style.translate = `${x}px ${y}px`;
        const by = [x / width, y / height].map((share) => Math.max(-1, Math.min(1, share)));
        edit({ action: 'drag title', kind, index, frame, by, gesture }).catch(notify);
      };
      const lostpointercapture = () => {
        listening.abort();
        [dragging, asked] = [false, ''];
        publish('title', kind === 'title' ? index : null);
        showTab('cut');
        follow();
      };
      box.setPointerCapture(press.pointerId);
      listen(box, { pointermove, lostpointercapture }, listening.signal);
    };
    return box;
  }

  function follow() {
    const { film, index: frame, playing } = player,
      wanted = `${film.version} ${frame} ${playing}`;
    if (dragging || wanted === asked) return;
    asked = wanted;
    clearTimeout(timer);
    layer.replaceChildren();
    const titled = film.titles.some(({ start, end }) => start <= frame && frame < end);
    if (playing || !(titled || 'title' in film.cuts[cutAt(player)].table)) return;
    timer = setTimeout(async () => {
      const titles = await ask('titles', { frame }).catch(() => []);
      if (asked === wanted && !dragging) layer.replaceChildren(...titles.map((title) => boxFor(title, frame)));
    }, REST_MS);
  }

  player.addEventListener('change', follow);
  follow();
}
