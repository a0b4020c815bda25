// The cuts and the titles, as blocks to drag, and the files that are dropped among them.

import { showTab } from './chrome.js';
import { $, acceptDrops, clamp, closestToTarget, contextOf, make } from './dom.js';
import { filesOf, lruCached, segmentAt } from './segments.js';
import { cutAt } from './selection.js';
import { edit, latest, notify, on, publish } from './server.js';

/** @import { Change, Cut, StudioPlayer, Title } from './messages.js' */
/** @import { Snapping } from './snapping.js' */
/** @import { Timeline } from '../../review/player/timeline.js' */

/** @typedef {'start' | 'end' | 'body'} Part */

/**
 * @typedef {object} BlockBehaviour
 * @property {(part: Part, delta: number, event: PointerEvent) => number[]} span Returns the block's first frame and its
 *   end while a part has been dragged by `delta` frames.
 * @property {(part: Part, from: number, to: number, event: PointerEvent) => unknown} drop Saves the new range, or
 *   returns false if nothing changes.
 * @property {(frame: number) => void} click
 */

const CLICK_PX = 4;
const THUMBNAIL_PX = 96;
const TITLE_ROW_PX = 22;
const SOUND = /\.(wav|w64|aiff?|caf|flac|mp3|m4a|aac|og[ag]|opus|wma)$/i;

const thumbnailOf = lruCached(200, async (key) =>
  createImageBitmap((await filesOf(key))[0], { resizeHeight: THUMBNAIL_PX, resizeQuality: 'medium' }),
);

/**
 * The key of the segment whose picture is in each slot of a cut's canvas.
 * @type {WeakMap<HTMLCanvasElement, string[]>}
 */
const drawnKeys = new WeakMap();

/** @param {Timeline} timeline @param {StudioPlayer} player @param {Snapping} snapping */
export function cutLanes(timeline, player, snapping) {
  /** @param {Change} change */
  const save = (change) =>
    edit(change)
      .catch(notify)
      .finally(() => timeline.redraw());
  /** @param {number} delta */
  const isClick = (delta) => Math.abs(delta) < timeline.framesIn(CLICK_PX);

  /**
   * Makes a block that can be clicked, and dragged by its body or either edge.
   * @param {Cut | Title} range @param {string} label @param {BlockBehaviour} behaviour
   */
  function block({ start, end }, label, { span, drop, click }) {
    const length = make('small', {}),
      element = make('div', { className: 'block', title: label }, make('span', {}, label, length));
    /** @param {number[]} range */
    const put = ([from, to]) => {
      length.textContent = `${((to - from) / player.film.fps).toFixed(2)} s`;
      return timeline.place(element, from, to);
    };
    for (const part of /** @type {const} */ (['body', 'start', 'end'])) {
      const handle = part === 'body' ? element : element.appendChild(make('i', { className: `edge ${part}` }));
      timeline.drag(handle, {
        move(delta, event) {
          event.stopPropagation();
          if (isClick(delta) && !element.matches('.dragged')) return;
          element.classList.add('dragged');
          put(span(part, delta, event));
        },
        drop(delta, event) {
          event.stopPropagation();
          if (!element.matches('.dragged')) return click(clamp(timeline.indexAt(event.clientX), start, end - 1));
          const [from, to] = span(part, delta, event);
          if ((from === start && to === end) || !drop(part, from, to, event)) timeline.redraw();
        },
      });
    }
    return put([start, end]);
  }

  /** @param {Cut} cut @param {number} index */
  function cutBlock(cut, index) {
    const { start, end, before, after, table } = cut;
    const element = block(cut, cut.name, {
      span(part, delta, event) {
        if (part === 'body') return [start + delta, end + delta];
        if (part === 'end') return [start, snapping.to(end + delta, event, [start + 1, end + (after ?? Infinity)])];
        return [snapping.to(start + delta, event, [start - (before ?? Infinity), end - 1]), end];
      },
      drop(part, from, to, { clientX }) {
        const frame = part === 'start' ? from : to;
        if (part !== 'body') return save({ action: 'trim', index, edge: part, frame, snapped: snapping.named });
        const under = Math.max(timeline.indexAt(clientX), 0);
        const goal = player.film.cuts.findLastIndex((other) => other.start <= under);
        return goal !== index && save({ action: 'move', index, to: goal });
      },
      click(frame) {
        publish('title', null);
        player.seek(frame);
        showTab('cut');
      },
    });
    element.prepend(make('canvas', {}));
    element.classList.toggle('has-camera', 'camera' in table);
    element.classList.toggle('dissolves', Boolean(table.dissolve));
    return element;
  }

  /** @param {Title} title @param {number} index */
  function titleBlock(title, index) {
    const { count } = player.film;
    const { start, end, table } = title,
      words = (Array.isArray(table.text) ? table.text : [table.text]).find((line) => typeof line === 'string');
    return block(title, words ?? `Title ${index + 1}`, {
      span(part, delta, event) {
        if (part === 'end') return [start, snapping.to(end + delta, event, [start + 1, count], Math.ceil)];
        const from = snapping.to(start + delta, event, [0, (part === 'start' ? end : count) - 1], Math.ceil);
        return [from, part === 'start' ? end : from + end - start];
      },
      drop: (_, from, to) => save({ action: 'place title', index, start: from, end: to, snapped: snapping.named }),
      click(frame) {
        player.seek(frame);
        publish('title', index);
        showTab('cut');
      },
    });
  }

  const cutsLane = timeline.addLane('cuts', (lane) => lane.replaceChildren(...player.film.cuts.map(cutBlock)));
  const titlesLane = timeline.addLane('titles', (lane) => {
    const blocks = player.film.titles.map(titleBlock);
    /** The end of the last title in each row. One that would cover another's edge goes in a row of its own. @type {number[]} */
    const rowEnds = [];
    for (const [index, { start, end }] of [...player.film.titles.entries()].sort((a, b) => a[1].start - b[1].start)) {
      const row = [...rowEnds, start].findIndex((taken) => taken <= start);
      rowEnds[row] = end;
      blocks[index].style.top = `${row * TITLE_ROW_PX}px`;
    }
    lane.style.height = `${rowEnds.length * TITLE_ROW_PX - 2}px`;
    lane.replaceChildren(...blocks);
    queueMicrotask(highlight);
    queueMicrotask(drawThumbnails);
  });

  /** Fills each cut with the first pictures of the segments that are ready. */
  function drawThumbnails() {
    const across = (THUMBNAIL_PX * player.film.size[0]) / player.film.size[1];
    player.film.cuts.forEach(({ start, end }, index) => {
      const canvas = cutsLane.children[index]?.firstChild;
      if (!(canvas instanceof HTMLCanvasElement) || !canvas.clientHeight) return;
      const width = (THUMBNAIL_PX * canvas.clientWidth) / canvas.clientHeight;
      if (!drawnKeys.has(canvas)) Object.assign(canvas, { width, height: THUMBNAIL_PX });
      const drawn = drawnKeys.get(canvas) ?? [];
      drawnKeys.set(canvas, drawn);
      for (let slot = 0; slot * across < canvas.width; slot += 1) {
        const key = segmentAt(Math.min(start + (((slot + 0.5) * across) / canvas.width) * (end - start), end - 1))?.key;
        if (!key || drawn[slot] === key) continue;
        drawn[slot] = key;
        thumbnailOf(key).then(
          (picture) => contextOf(canvas).drawImage(picture, slot * across, 0),
          () => {},
        );
      }
    });
  }

  function highlight() {
    const { cuts } = player.film,
      current = cutAt(player);
    for (const [index, { classList }] of [...cutsLane.children].entries()) {
      classList.toggle('current', index === current);
      classList.toggle('repeat', index !== current && cuts[index]?.source === cuts[current].source);
    }
    for (const [index, { classList }] of [...titlesLane.children].entries())
      classList.toggle('current', index === latest.title);
  }

  // Footage goes in at the nearest edge of a cut. A sound, or anything that falls on the music's lane, is the music.
  acceptDrops($('timeline'), (file, event) => {
    const { cuts, output } = player.film,
      at = timeline.indexAt(event.clientX);
    if (SOUND.test(file.name) || closestToTarget(event, '[data-lane=music]'))
      return edit({ action: 'set', keys: ['audio'], scope: output ? ['output', output] : [] }, file).catch(notify);
    const before = cuts.findLast(({ start, end }) => start + end < 2 * at),
      index = cuts.findLastIndex(({ run }) => run === before?.run);
    const show = () => {
      publish('title', null);
      player.seek(player.film.cuts[index + 1].start);
      showTab('cut');
    };
    return edit({ action: 'add', index }, file).then(show, notify);
  });
  player.addEventListener('change', highlight);
  on('title', highlight);
  on('segments', drawThumbnails);
}
