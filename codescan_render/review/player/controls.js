// The buttons, the keys and the address that drive a Player.

import { closestToTarget, make, makeButton } from './elements.js';

/** @import { Player } from './player.js' */

/** Returns the buttons that step, play and loop. @param {Player} player */
export function transport(player) {
  const play = make('button', { id: 'play', className: 'primary', onclick: () => player.toggle() });
  const loop = make('button', { id: 'loop', onclick: () => player.toggleLoop() }, 'Loop');
  const update = () => {
    const label = player.playing ? 'Pause' : 'Play';
    if (play.textContent !== label) play.textContent = label;
    loop.ariaPressed = String(player.looped !== null);
  };
  player.addEventListener('change', update);
  update();
  const back = makeButton('<', () => player.seek(player.index - 1), { ariaLabel: 'Back a frame' });
  const forward = makeButton('>', () => player.seek(player.index + 1), { ariaLabel: 'Forward a frame' });
  return make('div', { className: 'transport' }, back, play, forward, loop);
}

/**
 * Lets the keyboard drive the player while `enabled()` is true. F shows the element `screen` full screen.
 * @param {Player} player @param {{ screen: Element, enabled?: () => boolean }} options
 */
export function bindKeys(player, { screen, enabled = () => true }) {
  /** @param {number[]} indices */
  const next = (indices) => player.seek(indices.find((index) => index > player.index) ?? player.index);
  /** @param {number[]} indices */
  const previous = (indices) => player.seek(indices.findLast((index) => index < player.index) ?? player.index);
  const starts = () => player.film.shots.map(({ start }) => start);
  const markers = () => player.film.markers.map(({ index }) => index);
  /** @param {KeyboardEvent} event */
  const stride = ({ shiftKey }) => (shiftKey ? Math.round(player.film.fps) : 1);
  /** @type {Record<string, (event: KeyboardEvent) => unknown>} */
  const actions = {
    ' ': () => player.toggle(),
    l: () => player.toggleLoop(),
    f: () => (document.fullscreenElement ? document.exitFullscreen() : screen.requestFullscreen()),
    ArrowLeft: (event) => player.seek(player.index - stride(event)),
    ArrowRight: (event) => player.seek(player.index + stride(event)),
    ',': () => previous(markers()),
    '.': () => next(markers()),
    '[': () => previous(starts()),
    ']': () => next(starts()),
    Home: () => player.seek(0),
    End: () => player.seek(player.last),
  };
  addEventListener('keydown', (event) => {
    const act = actions[event.key] ?? actions[event.key?.toLowerCase()];
    // AltGr, which types [ on some keyboards, is both Control and Alt.
    if (!act || event.defaultPrevented || event.metaKey || event.ctrlKey !== event.altKey || !enabled()) return;
    if (closestToTarget(event, 'input, textarea, select, [contenteditable]')) return;
    if (event.key === ' ' && closestToTarget(event, 'button, summary')) return;
    event.preventDefault();
    act(event);
  });
  // A clicked button gives up the focus, so that Space presses only a button that the keyboard chose.
  addEventListener('click', (event) => event.detail && closestToTarget(event, 'button')?.blur());
}

/**
 * Keeps the frame's number in the address, as `#120`, and goes to the frame that an address names.
 * @param {Player} player
 */
export function bindAddress(player) {
  const INTERVAL_MS = 350; // Safari refuses more than 100 changes of address in 30 s.
  let pending = false;
  /** @param {string} address */
  const recall = (address) => {
    const wanted = new URL(address).hash.slice(1);
    if (!wanted) return;
    if (!/^-?\d+$/.test(wanted)) return player.seek(player.index, `"${wanted.slice(0, 40)}" is not a frame's number.`);
    /** @param {number} index */
    const distance = (index) => Math.abs(player.frameAt(index) - Math.min(Number(wanted), 2 ** 32));
    let nearest = 0;
    while (nearest < player.last && distance(nearest + 1) < distance(nearest)) nearest += 1;
    const notice = `There is no frame ${wanted.slice(0, 40)} here. This is the nearest, ${player.frameAt(nearest)}.`;
    player.seek(nearest, distance(nearest) ? notice : '');
  };
  player.addEventListener('change', () => {
    if (pending) return;
    pending = true;
    setTimeout(() => {
      pending = false;
      history.replaceState(null, '', `#${player.frame}`);
    }, INTERVAL_MS);
  });
  addEventListener('hashchange', ({ newURL }) => recall(newURL));
  recall(location.href);
}
