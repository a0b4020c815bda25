// The segments that the server has drawn, as pictures.

import { latest } from './server.js';

/**
 * Returns `load` with a cache of its `count` most recently used results. A failure is not kept.
 * @template Result
 * @param {number} count
 * @param {(key: string) => Promise<Result>} load
 * @returns {(key: string) => Promise<Result>}
 */
export function lruCached(count, load) {
  /** @type {Map<string, Promise<Result>>} */
  const kept = new Map();
  return (key) => {
    const result =
      kept.get(key) ??
      load(key).catch((error) => {
        kept.delete(key);
        throw error;
      });
    kept.delete(key);
    kept.set(key, result);
    const [oldest] = kept.keys();
    if (kept.size > count) kept.delete(oldest);
    return result;
  };
}

/** Returns the segments of the film that is shown. One that is not ready has no `key`. */
export function segments() {
  const list = latest.segments;
  if (!list || list.version !== latest.state?.film?.version) return [];
  return list.segments.map(([start, end, key]) => ({ start, end, key, step: list.step }));
}

/** @param {number} index */
export const segmentAt = (index) => segments().find(({ end }) => index < end);

/**
 * Returns the place among a segment's pictures of the one that stands for a frame.
 * @param {{ start: number, step: number }} segment @param {number} index
 */
export const placeIn = ({ start, step }, index) => Math.floor((index - start) / step);

/** Returns a segment's JPEG files. Each lies after its length, in four bytes. */
export const filesOf = lruCached(32, async (key) => {
  const response = await fetch(`segments/${key}`);
  if (!response.ok) throw new Error('a segment is missing.');
  const data = await response.arrayBuffer(),
    view = new DataView(data),
    files = [];
  for (let at = 0; at < data.byteLength; at += 4 + view.getUint32(at, true)) {
    files.push(new Blob([new Uint8Array(data, at + 4, view.getUint32(at, true))], { type: 'image/jpeg' }));
  }
  return files;
});

export const picturesOf = lruCached(5, async (key) =>
  Promise.all((await filesOf(key)).map((file) => createImageBitmap(file))),
);
