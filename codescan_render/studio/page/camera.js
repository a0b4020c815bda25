// The second camera under the mouse. A view is only tried until it is keyed, which writes it to the script.

import { $, choiceButton, clamp, find, listen, once, pointIn } from './dom.js';
import { cutAt } from './selection.js';
import { ask, edit, notify, on } from './server.js';
import { onShortcut } from './typing.js';

/** @import { CameraKey, StudioPlayer } from './messages.js' */
/** @import { Preview } from './preview.js' */

const HINT = 'Drag to orbit · Wheel to move closer · Click a thing to look at it';
const DEGREES_ACROSS = 160;
const CLICK_PX = 4;

/** @param {StudioPlayer} player @param {Preview} preview */
export function cameraTool(player, preview) {
  const surface = $('screen');
  let active = false;
  /** @type {CameraKey[]} */
  let keys = [];
  /** @type {number[]} */
  let frames = [];
  let key = 0;
  /** The version and the cut that the `keys` belong to. */
  let loaded = '';
  let frame = -1;
  const hasCamera = () => 'camera' in player.film.cuts[cutAt(player)].table;
  const view = () => preview.aim ?? keys[key];

  function draw() {
    $('aim').ariaPressed = String(active);
    $('aiming').hidden = !active || !keys.length;
    surface.classList.toggle('aiming', active);
    Object.assign($('hint'), { hidden: !active, textContent: HINT });
    if ($('aiming').hidden) return;
    const { look_at: target } = view();
    $('target').textContent = Array.isArray(target) ? `the point ${target.join(', ')}` : target;
    const buttons = frames.map((at, index) => choiceButton(`Key ${index + 1}`, index === key, () => player.seek(at)));
    $('keys').replaceChildren(...(keys.length > 1 ? buttons : []));
    $('set-key').textContent = keys.length > 1 ? `Set key ${key + 1}` : 'Set key';
    for (const id of ['#add-key', '#remove-key']) find(id, HTMLButtonElement).disabled = !hasCamera();
  }

  /** @param {CameraKey | null} aim */
  function tryView(aim) {
    preview.aim = aim;
    player.pause();
    draw();
  }

  function leave() {
    if (!active) return;
    active = false;
    tryView(null);
  }

  /** Follows the playhead: it drops the view being tried, and works on the nearest key of the cut that is there. */
  async function follow() {
    if (!active) return;
    if (player.playing || $('camera').hidden) {
      [active, preview.aim] = [false, null];
      draw();
      return;
    }
    const cut = `${player.film.version} ${cutAt(player)}`;
    if (frame === player.index && loaded === cut) return;
    frame = player.index;
    if (preview.aim) {
      preview.aim = null;
      preview.show(frame);
    }
    if (loaded !== cut || !hasCamera()) {
      [loaded, keys] = [cut, []];
      const asked = frame,
        answer = await ask('camera', { frame }).catch(notify);
      if (!answer || !active || loaded !== cut || (asked !== frame && !hasCamera())) return;
      ({ keys, frames } = answer);
    }
    key = frames.reduce((best, at, index) => (Math.abs(at - frame) < Math.abs(frames[best] - frame) ? index : best), 0);
    if (hasCamera()) draw();
    else tryView(keys[0]);
  }

  /** @param {CameraKey[]} aims */
  const write = (aims) => edit({ action: 'camera', frame: player.index, aims });
  $('aim').onclick = () => {
    if (active) return leave();
    [active, loaded] = [true, ''];
    player.pause();
    draw();
  };
  $('set-key').onclick = () => write(keys.with(key, view())).catch(notify);
  $('add-key').onclick = once(() =>
    write([...keys, view()]).then(() => player.seek(player.film.cuts[cutAt(player)].end - 1), notify),
  );
  $('remove-key').onclick = once(() => {
    if (keys.length > 1) write(keys.toSpliced(key, 1)).catch(notify);
    else edit({ action: 'set in cut', index: cutAt(player), keys: ['camera'] }).then(leave, notify);
  });
  onShortcut((event) => {
    if (active && event.key === 'k' && keys.length) $('set-key').click();
    if (event.key === 'Escape') leave();
  });

  /** Orbits while the pointer is dragged, or looks at what it clicks. @param {PointerEvent} press */
  function pointerdown(press) {
    if (!active || !keys.length || press.button) return;
    const from = view();
    const { width } = surface.getBoundingClientRect();
    const dragging = new AbortController();
    let moved = false;
    /** @param {PointerEvent} event */
    const pointermove = ({ clientX, clientY }) => {
      const [x, y] = [clientX - press.clientX, clientY - press.clientY];
      moved ||= Math.hypot(x, y) > CLICK_PX;
      const around = from.orbit[0] - (DEGREES_ACROSS * x) / width;
      const above = clamp(from.orbit[1] + (DEGREES_ACROSS * y) / width, -85, 85);
      if (moved)
        tryView({ ...from, orbit: [Math.round(10 * around) / 10, Math.round(10 * above) / 10, from.orbit[2]] });
    };
    const pointerup = async () => {
      if (moved) return;
      const point = pointIn(press, surface);
      const aim = await ask('camera/pick', { frame: player.index, aim: preview.aim, point }).catch(notify);
      if (aim && active) tryView(aim);
    };
    surface.setPointerCapture(press.pointerId);
    listen(surface, { pointermove, pointerup, lostpointercapture: () => dragging.abort() }, dragging.signal);
  }

  /** @param {WheelEvent} event */
  function wheel(event) {
    if (!active || !keys.length) return;
    event.preventDefault();
    const { look_at: target, orbit } = view(),
      [around, above, distance] = orbit;
    // The distance from a point is in the film's own units, which may be millimetres or kilometres.
    const [least, most] = Array.isArray(target) ? [1e-7, 1e7] : [Math.min(distance, 0.05), Math.max(distance, 1000)];
    const factor = Math.exp(clamp(event.deltaY, -120, 120) / 800);
    tryView({ ...view(), orbit: [around, above, Number(clamp(distance * factor, least, most).toPrecision(4))] });
  }

  listen(surface, { pointerdown, wheel });
  player.addEventListener('change', follow);
  on('tab', leave);
  on('title', follow);
}
