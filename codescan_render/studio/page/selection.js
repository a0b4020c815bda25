// What the Cut tab works on: the title that was chosen, or else the cut under the playhead.

import { latest } from './server.js';

/** @import { StudioPlayer } from './messages.js' */

/** @typedef {{ kind: 'cut' | 'title', index: number }} Selection */

/** Returns the index of the cut under the playhead. @param {StudioPlayer} player */
export const cutAt = (player) => player.film.cuts.findIndex(({ end }) => player.index < end);

/** @param {StudioPlayer} player @returns {Selection} */
export function selectionAt(player) {
  const index = latest.title ?? -1;
  return player.film.titles[index] ? { kind: 'title', index } : { kind: 'cut', index: cutAt(player) };
}
