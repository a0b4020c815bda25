// What lies round the picture: the header, the tabs, the readouts, the safe area and the alerts.

import { $, choiceButton, find, findAll, formatTime, make } from './dom.js';
import { choose, latest, notify, on, publish, stepHistory } from './server.js';
import { onShortcut, watchTyping } from './typing.js';

/** @import { Film, StudioPlayer } from './messages.js' */
/** @import { Preview } from './preview.js' */

const NOTICE_MS = 7000;
const STOPPED = 'The studio has stopped. Start it again, and open the address that it prints.';

const tabs = findAll('[role=tab]', HTMLElement);

/** @param {Element} tab */
const panelName = (tab) => tab.getAttribute('aria-controls') ?? '';

/** @param {string} name */
export function showTab(name) {
  for (const tab of tabs) {
    $(panelName(tab)).hidden = panelName(tab) !== name;
    tab.ariaSelected = String(panelName(tab) === name);
  }
  if (latest.tab !== name) publish('tab', name);
}

/** Sets up all that needs no film, since the script may be broken from the start. */
export function chrome() {
  for (const tab of tabs) tab.onclick = () => showTab(panelName(tab));
  showTab('design');
  watchTyping();

  const showProblem = () => {
    const problem = latest.connected === false ? STOPPED : latest.state?.problem;
    const waiting = latest.state?.waiting.map(({ keys }) => keys.join('.')).join(', ');
    const news = `This is the last good picture.${waiting ? ` Your change to ${waiting} will be saved once that is put right.` : ''}`;
    const keeping = latest.connected && latest.state?.film ? [make('small', {}, news)] : [];
    $('problem').hidden = !problem;
    $('problem').replaceChildren(problem ?? '', ...keeping);
  };
  on('connected', showProblem);
  on('state', showProblem);

  let fading = 0;
  const hideNotice = () => ($('notice').hidden = true);
  $('notice').onclick = hideNotice;
  on('notice', (notice) => {
    Object.assign($('notice'), { hidden: false, textContent: notice });
    clearTimeout(fading);
    fading = setTimeout(hideNotice, NOTICE_MS);
  });

  on('state', (state) => {
    $('saved').textContent = state.script ? `Saved in ${state.script}` : 'Your first edit makes a script of your own';
    for (const action of /** @type {const} */ (['undo', 'redo'])) {
      const button = find(`#${action}`, HTMLButtonElement);
      button.disabled = !state[action];
      button.title = state[action] ?? '';
      button.onclick = () => stepHistory(action === 'undo');
    }
  });
  onShortcut((event) => {
    const action = { z: event.shiftKey ? 'redo' : 'undo', y: 'redo' }[event.key?.toLowerCase()];
    if (!action || !(event.ctrlKey || event.metaKey) || latest.recording) return;
    event.preventDefault();
    $(action).click();
  });
}

/** Says which films an edit on the timeline changes. @param {Film} film */
function sharing({ output, take, sharedWith }) {
  if (take) return 'An edit here makes this take an output of its own. The scripted film stays as it is.';
  const others = sharedWith.length ? `, and ${sharedWith.join(', ')} with it` : ' only';
  return `An edit here changes ${output ?? 'the main film'}${others}.${output ? '' : ' Music goes to every output.'}`;
}

/** @param {StudioPlayer} player @param {Preview} preview */
export function readouts(player, preview) {
  /** @param {string} id @param {(pressed: boolean) => void} changed */
  const toggles = (id, changed) => {
    $(id).onclick = () => {
      const pressed = $(id).ariaPressed !== 'true';
      $(id).ariaPressed = String(pressed);
      changed(pressed);
    };
  };
  toggles('show-safe', (shown) => ($('safe').hidden = !shown));
  toggles('mute', (muted) => (preview.audio.muted = muted));

  /** @type {Pick<Film, 'output' | 'sound'>} */
  let { output, sound } = { output: null, sound: null };
  const load = () => {
    const { film } = player,
      [width, height] = film.size,
      { top, right, bottom, left } = film.values.safe_area;
    document.title = `${film.name} · studio`;
    $('name').textContent = film.name;
    $('format').textContent = `${width}×${height} · ${Number(film.fps.toFixed(3))} fps`;
    $('screen').style.setProperty('--aspect', String(width / height));
    $('safe').style.inset = [top, right, bottom, left].map((share) => `${100 * share}%`).join(' ');
    const buttons = [null, ...film.outputs].map((name) =>
      choiceButton(
        name ?? 'main',
        name === film.output,
        () => choose({ output: name, ...(film.takeOutputs.includes(name) ? { take: null } : {}) }),
        film.formats[name ?? 'main'],
      ),
    );
    $('outputs').replaceChildren(...buttons);
    if (film.output !== output) {
      const inset = top + right + bottom + left > 0;
      $('show-safe').ariaPressed = String(inset);
      $('safe').hidden = !inset;
    }
    find('[aria-controls=perform]', HTMLElement).hidden = !film.visitor;
    $('sharing').textContent = sharing(film);
    $('mute').hidden = !film.sound;
    if (film.sound && film.sound !== sound) preview.audio.src = `sound?${film.sound}`;
    ({ output, sound } = film);
  };
  let notice = '';
  const follow = () => {
    const { index, film, shot } = player,
      mark = film.markers.find((marker) => marker.mark && marker.index === index);
    $('time').textContent = formatTime(index / film.fps);
    $('where').textContent = [`frame ${index}`, film.take, shot?.name, mark?.label].filter(Boolean).join(' · ');
    if (player.notice && player.notice !== notice) notify(player.notice);
    ({ notice } = player);
  };
  player.addEventListener('load', load);
  player.addEventListener('change', follow);
  load();
  follow();
}
