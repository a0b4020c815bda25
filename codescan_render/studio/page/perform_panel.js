// Records a take: the mouse, the wheel and the keys go to the film's page, and its pictures come back.

import { $, choiceButton, clamp, find, formatTime, listen } from './dom.js';
import { ask, choose, latest, notify, on, post, publish } from './server.js';

/** @import { StudioPlayer, TakeInput } from './messages.js' */
/** @import { Listeners } from './dom.js' */
/** @import { Preview } from './preview.js' */

/** The scrolling page is this many windows long, less the one that shows. */
const WINDOWS_OF_SCROLL = 7.4;
const ZOOM_PX = 600;
const LONGEST_SECONDS = 3590;
const KEYS = ['ArrowLeft', 'ArrowRight', 'Escape'];

/** @param {StudioPlayer} player @param {Preview} preview */
export function performPanel(player, preview) {
  /** @type {(keep: boolean) => void} */
  let stop = () => {};

  async function record() {
    const { scrolls } = await ask('take/begin', { seconds: 0 });
    const listening = new AbortController(),
      started = performance.now();
    /** @type {(TakeInput & { t: number })[]} */
    const events = [];
    const now = () => Math.min((performance.now() - started) / 1000, LONGEST_SECONDS);
    const message = () => ({ seconds: now(), events: events.splice(0) });
    let save = false;
    stop = (keep) => {
      save = keep;
      listening.abort();
    };
    player.pause();
    preview.release();
    capture(scrolls, (fields) => events.push({ t: now(), ...fields }), listening.signal);
    publish('recording', true);
    try {
      while (!listening.signal.aborted) {
        const response = await post('take/perform', message()),
          picture = await createImageBitmap(await response.blob());
        preview.paint(picture, { quality: 'recording' });
        picture.close();
        $('hint').textContent = `REC ${formatTime(now())} · Enter stops and saves`;
        if (now() === LONGEST_SECONDS) stop(true);
      }
    } catch (error) {
      // What was performed so far is kept.
      stop(true);
      notify(error);
    }
    publish('recording', false);
    const { take } = await ask('take/end', { ...message(), save });
    player.seek(take ? 0 : player.index);
    if (take) notify(`Saved ${take}.`);
  }

  /** @param {boolean} scrolls @param {(input: TakeInput) => void} add @param {AbortSignal} signal */
  function capture(scrolls, add, signal) {
    const surface = $('screen');
    /** @param {number} value */
    const share = (value) => Number(clamp(value, -10, 10).toFixed(4));
    /** @param {PointerEvent} event @returns {[number, number]} */
    const pointer = ({ clientX, clientY }) => {
      const { left, top, width, height } = surface.getBoundingClientRect();
      return [share((clientX - left) / width), share((clientY - top) / height)];
    };
    let scroll = 0;
    /** @type {Listeners} */
    const mouse = {
      pointermove: (event) => add({ pointer: pointer(event) }),
      pointerleave: () => add({ pointer: null }),
      pointerdown(event) {
        if (event.button) return;
        surface.setPointerCapture(event.pointerId);
        add({ pointer: pointer(event), button: 'down' });
      },
      lostpointercapture: () => add({ button: 'up' }),
      wheel(event) {
        event.preventDefault();
        const height = player.film.viewport[1];
        const pixels = event.deltaY * [1, 40, height][event.deltaMode];
        scroll = clamp(scroll + pixels / (WINDOWS_OF_SCROLL * height), 0, 1);
        const zoom = Math.exp(-clamp(pixels / ZOOM_PX, -1, 1));
        add(scrolls ? { scroll: Number(scroll.toFixed(6)) } : { zoom: Number(zoom.toFixed(6)) });
      },
    };
    /** @param {KeyboardEvent} event */
    const keydown = (event) => {
      if (event.key === 'Enter' && event.target !== $('discard')) stop(true);
      else if (KEYS.includes(event.key)) add({ key: event.key });
      else return;
      event.preventDefault();
    };
    listen(surface, mouse, signal);
    listen(window, { keydown }, signal);
  }

  $('record').onclick = () => (latest.recording ? stop(true) : record().catch(notify));
  $('discard').onclick = () => stop(false);
  on('recording', (recording) => {
    $('record').textContent = recording ? 'Stop and save' : 'Record';
    $('discard').hidden = $('hint').hidden = !recording;
    $('screen').classList.toggle('recording', recording);
    for (const id of ['outputs', 'controls', 'timeline', 'tabs', 'takes', 'undo', 'redo']) $(id).inert = recording;
    if (recording) $('screen').scrollIntoView({ block: 'nearest' });
  });
  const throughCuts = find('#through-cuts input', HTMLInputElement);
  throughCuts.onchange = async () => {
    await choose({ uncut: !throughCuts.checked });
    throughCuts.checked = !player.film.uncut;
  };
  on('state', ({ film, takes }) => {
    /** @param {string | null} take */
    const choice = (take) =>
      choiceButton(take ?? "The script's beats", take === film?.take, () => choose({ take, uncut: true }));
    $('takes').replaceChildren(...[null, ...takes].map(choice));
    $('through-cuts').hidden = !film?.take;
    throughCuts.checked = !film?.uncut;
  });
}
