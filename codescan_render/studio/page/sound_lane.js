// The soundtrack's waveform, over the music's bars and beats.

import { contextOf, make } from './dom.js';
import { lruCached } from './segments.js';
import { musicBeats } from './snapping.js';

/** @import { StudioPlayer } from './messages.js' */
/** @import { Timeline } from '../../review/player/timeline.js' */

const PEAKS_A_SECOND = 100;

const peaksOf = lruCached(1, async (key) => new Uint8Array(await (await fetch(`sound/peaks?${key}`)).arrayBuffer()));

/** @param {Timeline} timeline @param {StudioPlayer} player */
export function soundLane(timeline, player) {
  const canvas = make('canvas', {}),
    invitation = make('small', {});
  timeline.addLane('music', async (lane) => {
    const { film } = player;
    invitation.textContent = `Drop music here, for ${film.output ?? 'every output'}`;
    lane.replaceChildren(canvas, ...(film.sound ? [] : [invitation]));
    const peaks = film.sound ? await peaksOf(film.sound).catch(() => []) : [];
    if (film !== player.film) return;
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const context = contextOf(canvas);
    context.scale(devicePixelRatio, devicePixelRatio);
    const perPixel = ((film.count / film.fps) * PEAKS_A_SECOND) / width;
    context.fillStyle = '#dbfffe59';
    for (let x = 0; peaks.length && x < width; x += 2) {
      const loudest =
        (Math.max(1, ...peaks.slice(Math.floor(x * perPixel), Math.ceil((x + 2) * perPixel))) / 255) * height;
      context.fillRect(x, (height - loudest) / 2, 1.25, loudest);
    }
    if (!film.values.bpm) return;
    const beats = musicBeats(film),
      spacing = (width * 60 * film.fps * film.stretch) / film.values.bpm / film.count;
    context.font = '600 10px Sans';
    for (const { index, bar, beat } of beats.filter(({ beat }) => beat === 1 || spacing > 5)) {
      const x = Math.round((index / film.count) * width);
      context.fillStyle = beat === 1 ? '#ff7c5cb0' : '#ff7c5c40';
      context.fillRect(x, 0, 1, height);
      if (beat === 1 && spacing * film.values.beats_per_bar > 20) context.fillText(String(bar), x + 3, 9);
    }
  });
}
