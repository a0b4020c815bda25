// Keeps what is typed in a field from ever reaching a shortcut.

import { closestToTarget, find } from './dom.js';

const FIELDS = 'textarea, select, input:not([type=range], [type=checkbox], [type=color], [type=file])';

/** It stays true if the field is hidden or removed under the user's hands, until the user goes elsewhere. */
let typing = false;

export const isTyping = () => typing;

const focusedField = () =>
  document.activeElement instanceof HTMLElement && document.activeElement.matches(FIELDS)
    ? document.activeElement
    : null;

export function leaveField() {
  focusedField()?.blur();
  typing = false;
}

export function watchTyping() {
  addEventListener('focusin', (event) => (typing = Boolean(closestToTarget(event, FIELDS))));
  // The field saves what it holds before the press can choose another cut.
  addEventListener('pointerdown', (event) => closestToTarget(event, FIELDS) || leaveField(), { capture: true });
  addEventListener('keyup', ({ key }) => key === 'Escape' && leaveField());
}

/**
 * Calls `listener` with each key press that is not typing.
 * @param {(event: KeyboardEvent) => unknown} listener
 */
export const onShortcut = (listener) => addEventListener('keydown', (event) => typing || listener(event));

/**
 * Takes the keyboard at once for a field that `arrival` will bring, and then hands the field what was typed meanwhile.
 * @param {Promise<HTMLElement | null | void>} arrival
 */
export async function typeInto(arrival) {
  const standby = find('#standby', HTMLTextAreaElement);
  standby.value = '';
  standby.focus({ preventScroll: true });
  const field = await arrival;
  if (document.activeElement !== standby || !field) return;
  field.focus();
  if (!(field instanceof HTMLTextAreaElement)) return;
  if (!standby.value) return field.select();
  field.value = standby.value;
  field.dispatchEvent(new Event('input'));
}
