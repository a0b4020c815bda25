// Small helpers for elements. Nothing in the studio is ever parsed as HTML, so a user's text stays text.

import { closestToTarget, contextOf } from '../../review/player/elements.js';

export * from '../../review/player/elements.js';

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * Returns a time as minutes:seconds.hundredths.
 * @param {number} seconds
 */
export function formatTime(seconds) {
  const hundredths = Math.floor(seconds * 100 + 1e-6);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, '0')}`;
}

/**
 * Whether a key press belongs to a field that is being typed in.
 * @param {KeyboardEvent} event
 */
export const isTyping = (event) =>
  Boolean(closestToTarget(event, 'textarea, select, input:not([type=range], [type=checkbox], [type=color])'));

/**
 * Calls `take` with a file that is dropped on `element`.
 * @param {HTMLElement} element
 * @param {(file: File) => unknown} take
 */
export function acceptDrops(element, take) {
  element.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    element.classList.add('dropping');
  };
  element.ondragleave = () => element.classList.remove('dropping');
  element.ondrop = (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    for (const each of document.querySelectorAll('.dropping')) each.classList.remove('dropping');
    take(file);
  };
}

/**
 * Sizes a canvas to the device pixels that it covers, clears it, and returns its context, which takes CSS px.
 * @param {HTMLCanvasElement} canvas
 */
export function fitCanvas(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = contextOf(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  return { context, width, height };
}
