// Makes and finds elements, with their types.

/**
 * Returns a new element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {...(Node | string)} children
 */
export function make(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Name]} */ (element);
}

/**
 * Returns the first element that matches, and throws if there is none of that `kind`.
 * @template {Element} Kind @param {string} selector @param {new () => Kind} kind @param {ParentNode} within
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (element instanceof kind) return element;
  throw new TypeError(`The page has no ${kind.name} at "${selector}".`);
}

/**
 * Returns every element of a `kind` that matches.
 * @template {Element} Kind @param {string} selector @param {new () => Kind} kind @param {ParentNode} within
 */
export const findAll = (selector, kind, within = document) =>
  [...within.querySelectorAll(selector)].flatMap((element) => (element instanceof kind ? [element] : []));

/** @param {string} id */
export const $ = (id) => find(`#${id}`, HTMLElement);

/**
 * Returns the event's target or its nearest ancestor that matches, or null.
 * @param {Event} event @param {string} selector @returns {HTMLElement | null}
 */
export const closestToTarget = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @typedef {{ [Type in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Type]) => unknown }} Listeners */

/**
 * Adds a listener for each type of event, until `signal` aborts. None is passive, so each may prevent the default.
 * @param {EventTarget} target @param {Listeners} listeners @param {AbortSignal} [signal]
 */
export function listen(target, listeners, signal) {
  for (const [type, listener] of Object.entries(listeners))
    target.addEventListener(type, /** @type {EventListener} */ (listener), { signal, passive: false });
}

/**
 * Calls `scrub` with the pointer's place as it presses an element and drags from there. A click on a button is left to
 * that button. A finger may be about to scroll the page, so it counts only once it has tapped or has moved sideways.
 * @param {HTMLElement} element @param {(clientX: number) => unknown} scrub
 */
export function onScrub(element, scrub) {
  const SIDEWAYS_PX = 8;
  /** The press of a finger or a pen that has yet to show what it means. @type {PointerEvent | null} */
  let undecided = null;
  /** @type {number | null} */
  let dragging = null;
  /** @param {PointerEvent} event */
  const begin = ({ pointerId, clientX }) => {
    [undecided, dragging] = [null, pointerId];
    element.setPointerCapture(pointerId);
    scrub(clientX);
  };
  // This also hears the presses that a child keeps to itself.
  element.addEventListener('pointerdown', () => (undecided = dragging = null), { capture: true });
  listen(element, {
    pointerdown(event) {
      if (event.button) return;
      if (event.pointerType !== 'mouse') undecided = event;
      else if (!closestToTarget(event, 'button')) begin(event);
    },
    pointermove(event) {
      const { pointerId, buttons, clientX, clientY } = event;
      if (pointerId === dragging && element.hasPointerCapture(pointerId)) scrub(clientX);
      if (pointerId !== undecided?.pointerId || !buttons) return;
      const across = Math.abs(clientX - undecided.clientX);
      if (across > Math.max(SIDEWAYS_PX, Math.abs(clientY - undecided.clientY))) begin(event);
    },
    click(event) {
      if (undecided && !closestToTarget(event, 'button')) scrub(undecided.clientX);
      undecided = null;
    },
  });
}

/** @param {string} label @param {(event: MouseEvent) => unknown} onclick @param {Partial<HTMLButtonElement>} properties */
export const makeButton = (label, onclick, properties = {}) => make('button', { ...properties, onclick }, label);

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The browser cannot draw on a canvas.');
  return context;
}

/**
 * Draws a picture on a canvas, which takes the given size in pixels.
 * @param {HTMLCanvasElement} canvas @param {CanvasImageSource} picture @param {number} width @param {number} height
 */
export function paintCanvas(canvas, picture, width, height) {
  // Setting either side clears the canvas and allocates it again.
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  if (width) contextOf(canvas).drawImage(picture, 0, 0);
}
