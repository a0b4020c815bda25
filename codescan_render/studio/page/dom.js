// Small helpers for elements. Nothing in the studio is ever parsed as HTML, so a user's text stays text.

import { make, makeButton } from '../../review/player/elements.js';

export * from '../../review/player/elements.js';

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * Returns where an event is, in shares of an element from its top left.
 * @param {MouseEvent} event @param {HTMLElement} element @returns {[number, number]}
 */
export function pointIn({ clientX, clientY }, element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [clamp((clientX - left) / width, 0, 1), clamp((clientY - top) / height, 0, 1)];
}

/** Returns a time as minutes:seconds.hundredths. @param {number} seconds */
export function formatTime(seconds) {
  const hundredths = Math.floor(seconds * 100 + 1e-6);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, '0')}`;
}

/** @param {...HTMLElement} children */
export const row = (...children) => make('div', { className: 'row' }, ...children);

/** Returns a listener for clicks, for which a double click is one. @param {() => unknown} act */
export const once =
  (act) =>
  (/** @type {MouseEvent} */ { detail }) =>
    detail > 1 || act();

/**
 * Returns one of a row of buttons, of which one is `pressed`.
 * @param {string} label @param {boolean} pressed @param {() => unknown} onclick
 */
export const choiceButton = (label, pressed, onclick, title = '') =>
  makeButton(label, onclick, { ariaPressed: String(pressed), title });

/**
 * Calls `take` with a file that is dropped on `element`.
 * @param {HTMLElement} element @param {(file: File, event: DragEvent) => unknown} take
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
    take(file, event);
  };
}
