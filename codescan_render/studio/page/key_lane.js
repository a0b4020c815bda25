// The keys of the cuts and the titles, as diamonds to drag and to give an ease.

import { controlFor } from './compound_controls.js';
import { $, make } from './dom.js';
import { definition } from './schema.js';
import { cutAt } from './selection.js';
import { edit, latest, notify, on, publish } from './server.js';

/** @import { Cut, KeyPlace, StudioPlayer, Title, Track } from './messages.js' */
/** @import { Snapping } from './snapping.js' */
/** @import { Timeline } from '../../review/player/timeline.js' */

const ROW_PX = 13;
const CLICK_PX = 3;

/** @param {Timeline} timeline @param {StudioPlayer} player @param {Snapping} snapping */
export function keyLane(timeline, player, snapping) {
  /** @type {KeyPlace | null} */
  let chosen = null;
  const ease = controlFor(definition('key.ease'), 'Ease of the key', (value) => {
    if (chosen && !(value instanceof File)) edit({ action: 'key', ...chosen, ease: value }).catch(notify);
  });
  $('key').append(ease.element);

  /** @param {KeyPlace} place @param {Cut | Title} owner @param {Track} track */
  function diamond(place, { start, end }, { frames, eases }) {
    const { key, keys, kind, index } = place,
      frame = frames[key],
      name = `${keys.join('.')}, key ${key + 1}`;
    const button = make('button', { className: 'diamond', title: name, ariaLabel: name });
    button.classList.toggle('eased', Boolean(eases[key]));
    if (JSON.stringify(place) === JSON.stringify(chosen)) {
      button.classList.add('current');
      $('key').hidden = false;
      $('key-name').textContent = `Ease of ${name}`;
      ease.show(eases[key] ?? undefined);
    }
    const choose = () => {
      chosen = place;
      player.seek(Math.min(frame, end - 1));
      publish('title', kind === 'title' ? index : null);
      draw(lane);
    };
    const limits = [Math.max(start, (frames[key - 1] ?? -1) + 1), Math.min(end, (frames[key + 1] ?? Infinity) - 1)];
    button.onclick = ({ detail }) => detail || choose();
    timeline.drag(button, {
      move(delta, event) {
        if (Math.abs(delta) >= timeline.framesIn(CLICK_PX)) button.classList.add('dragged');
        if (button.matches('.dragged')) timeline.place(button, snapping.to(frame + delta, event, limits));
      },
      drop(delta, event) {
        const to = button.matches('.dragged') ? snapping.to(frame + delta, event, limits) : frame;
        if (to === frame) return choose();
        chosen = place;
        edit({ action: 'key', ...place, frame: to, snapped: snapping.named })
          .catch(notify)
          .finally(() => draw(lane));
      },
    });
    return timeline.place(button, frame);
  }

  /**
   * Returns a row for each list of keys in each cut or title, from the row `first` down.
   * @param {'cut' | 'title'} kind @param {number} first
   */
  const rowsOf = (kind, first) =>
    player.film[`${kind}s`].flatMap((owner, index) =>
      owner.tracks.map((track, row) => {
        const { keys, frames } = track;
        const line = timeline.place(
          make('i', {}, make('small', {}, keys.join('.').replace(/^animate\./, ''))),
          owner.start,
          owner.end,
        );
        const diamonds = frames.flatMap((frame, key) =>
          owner.start <= frame && frame <= owner.end ? [diamond({ kind, index, keys, key }, owner, track)] : [],
        );
        const element = make('div', { className: 'track' }, line, ...diamonds);
        Object.assign(element.dataset, { kind, index });
        element.style.top = `${(first + row) * ROW_PX}px`;
        return element;
      }),
    );

  /** @param {HTMLElement} element */
  function draw(element) {
    const { cuts, titles } = player.film,
      [cutRows, titleRows] = [cuts, titles].map((all) => Math.max(0, ...all.map(({ tracks }) => tracks.length)));
    $('key').hidden = true;
    element.replaceChildren(...rowsOf('cut', 0), ...rowsOf('title', cutRows));
    element.style.height = `${(cutRows + titleRows) * ROW_PX}px`;
    highlight(element);
  }

  /** @param {HTMLElement} element */
  function highlight(element) {
    const [kind, index] = typeof latest.title === 'number' ? ['title', latest.title] : ['cut', cutAt(player)];
    for (const track of element.querySelectorAll('div'))
      track.classList.toggle('current', track.dataset.kind === kind && track.dataset.index === String(index));
    if (!element.querySelector('.current > .current')) $('key').hidden = true;
  }

  const lane = timeline.addLane('keys', draw);
  player.addEventListener('change', () => highlight(lane));
  on('title', () => highlight(lane));
}
