// Draws a dragged edge or key to the nearest mark, beat, cut or the playhead, and shows which that is.

import { make } from './dom.js';

/** @import { Film, StudioPlayer } from './messages.js' */
/** @import { Timeline } from '../../review/player/timeline.js' */

const SNAP_PX = 8;

/**
 * Returns each beat of the music. Its `index` may lie between frames, and `bar` and `beat` are counted from 1.
 * @param {Film} film
 */
export function musicBeats({ values: { bpm, first_beat: first, beats_per_bar: perBar }, fps, count, stretch }) {
  if (!bpm) return [];
  const length = Math.max(Math.ceil(((count / fps / stretch - first) * bpm) / 60) + 1, 0);
  return Array.from({ length }, (_, beat) => ({
    index: Number(((first + (beat * 60) / bpm) * stretch * fps).toFixed(6)),
    bar: Math.floor(beat / perBar) + 1,
    beat: (beat % perBar) + 1,
  }));
}

export class Snapping {
  /** Whether the last frame that `to` gave was a mark's or a beat's. The server then writes that, and not seconds. */
  named = false;
  #timeline;
  #player;
  #label = make('span', {});
  #guide = make('i', { id: 'snap', role: 'status', hidden: true }, this.#label);

  /** @param {Timeline} timeline @param {StudioPlayer} player */
  constructor(timeline, player) {
    this.#timeline = timeline;
    this.#player = player;
    timeline.addLane('snap').append(this.#guide);
    for (const type of ['pointerup', 'pointercancel'])
      addEventListener(type, () => setTimeout(() => (this.#guide.hidden = true)), { capture: true });
  }

  /**
   * Returns the frame for a fractional index, within limits. With Alt held, that is simply the nearest.
   * @param {number} index @param {PointerEvent} event @param {number[]} limits The least and the most.
   * @param {(index: number) => number} [frameOf] Gives a beat's frame. A cut's is the nearest, and a title's the next.
   */
  to(index, { altKey }, [least, most], frameOf = Math.round) {
    const { film, index: playhead } = this.#player;
    const stops = [
      ...film.markers
        .filter(({ mark }) => mark)
        .map(({ index, label }) => ({ index, label: `mark ${label}`, named: true })),
      ...musicBeats(film).map(({ index, bar, beat }) => ({
        index: frameOf(index),
        label: beat > 1 ? `bar ${bar}, beat ${beat}` : `bar ${bar}`,
        named: true,
      })),
      { index: playhead, label: 'playhead', named: false },
      ...film.cuts.map(({ start, name }) => ({ index: start, label: `start of ${name}`, named: false })),
      { index: film.count, label: 'end of the film', named: false },
      ...film.markers.filter(({ mark }) => !mark).map(({ index, label }) => ({ index, label, named: false })),
    ];
    const reach = altKey ? -1 : this.#timeline.framesIn(SNAP_PX);
    const [stop] = stops
      .filter((one) => Math.abs(one.index - index) <= reach && least <= one.index && one.index <= most)
      .sort((a, b) => Math.abs(a.index - index) - Math.abs(b.index - index));
    this.named = Boolean(stop?.named);
    this.#guide.hidden = !stop;
    if (!stop) return Math.max(least, Math.min(most, Math.round(index)));
    this.#label.textContent = stop.label;
    this.#timeline.place(this.#guide, stop.index).classList.toggle('late', stop.index > 0.8 * film.count);
    return stop.index;
  }
}
