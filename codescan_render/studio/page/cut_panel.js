// The Cut tab: the selected cut or title, and the commands that act on it.

import { cutFields, titleFields } from './cut_fields.js';
import { $, clamp, find, formatTime, make, once } from './dom.js';
import { definition, leavesOf, valueAt } from './schema.js';
import { cutAt, selectionAt } from './selection.js';
import { edit, latest, notify, on, publish, waitingValue } from './server.js';
import { leaveField, onShortcut, typeInto } from './typing.js';

/** @import { Change, Schema, StudioPlayer } from './messages.js' */
/** @import { Form } from './fields.js' */

/** Type has arrived after this many seconds, or half of its length, and has not begun to leave until this many are left. */
const SETTLED = { after: 1.6, until: 0.5 };

/** @param {Schema} schema @param {StudioPlayer} player */
export function cutPanel(schema, player) {
  const panel = $('chosen-fields');
  let { kind, index } = selectionAt(player);
  const selected = () => player.film[`${kind}s`][index];

  /** @type {Form} */
  const form = {
    read: (keys) => waitingValue(`set in ${kind}`, keys, index) ?? valueAt(selected().table, keys),
    // Without its clip, a cut would turn into a part of the visit.
    isOwn: (keys) => form.read(keys) !== undefined && keys.join() !== 'clip',
    save(keys, value, gesture) {
      /** @satisfies {Change} */
      const change = { action: /** @type {const} */ (`set in ${kind}`), index, keys, gesture };
      return value instanceof File ? edit(change, value) : edit({ ...change, value: value === '' ? null : value });
    },
  };
  const fields = { cut: cutFields(form, schema, () => index), title: titleFields(form, schema) };
  panel.append(fields.cut.element, fields.title.element);

  const inUse = () => panel.querySelector(':is(input, textarea, select):focus') && selected();

  function update() {
    // While a field is in use, it goes on meaning the same cut, wherever an edit or playing takes the playhead.
    if (!inUse()) ({ kind, index } = selectionAt(player));
    const { fps, cuts, secondCamera } = player.film,
      { start, end, table } = selected(),
      cut = kind === 'cut' ? cuts[index] : null;
    for (const [name, field] of Object.entries(fields)) field.element.hidden = name !== kind;
    fields[kind].update();
    const span = make('small', {}, `${formatTime(start / fps)} to ${formatTime(end / fps)}`);
    $('chosen').replaceChildren(cut?.name ?? `Title ${index + 1}`, span);
    $('camera').hidden = !cut || !secondCamera || 'card' in table || 'clip' in table;
    find('#split', HTMLButtonElement).disabled = !cut;
    find('#earlier', HTMLButtonElement).disabled = !cut || neighbour(-1) < 0;
    find('#later', HTMLButtonElement).disabled = !cut || neighbour(1) < 0;
    const repeats = table.each ? cuts.filter(({ source }) => source === cut?.source).length : 0;
    $('remove').textContent = repeats ? 'Remove this repeat' : `Remove ${kind}`;
    $('repeats').hidden = !repeats;
    $('repeats-note').textContent =
      `This is one of ${repeats} repeats, one for each ${table.each}. A change to it goes to them all. ` +
      'To remove only one, they are written out as separate cuts.';
    $('remove-repeats').textContent = `Remove all ${repeats}`;
  }

  /** Returns the nearest cut before or after the selected one that does not take turns with it. @param {number} by */
  function neighbour(by) {
    const { cuts } = player.film;
    /** @param {{ run: number }} other */
    const isBeyond = ({ run }) => Math.sign(run - cuts[index].run) === by;
    return by < 0 ? cuts.findLastIndex(isBeyond) : cuts.findIndex(isBeyond);
  }

  /** Pauses on a frame of the selection, and for its `words`, on one in which they can be read. @param {boolean} words */
  function reveal(words) {
    const { start, end } = selected(),
      middle = Math.floor((start + end) / 2),
      { fps } = player.film;
    const [first, last] = words
      ? [
          Math.min(start + Math.ceil(SETTLED.after * fps), middle),
          Math.max(end - Math.ceil(SETTLED.until * fps), middle),
        ]
      : [start, end - 1];
    const frame = clamp(player.index, first, last);
    if (frame !== player.index || player.playing) player.seek(frame);
  }
  const editsWords = () => Boolean(document.activeElement?.closest('[data-key$="text"]'));
  panel.addEventListener('focusin', () => reveal(editsWords()));
  panel.addEventListener('focusout', () => setTimeout(update));

  /** @param {Change} change @param {() => void} [then] */
  const act = (change, then) => edit(change).then(then, notify);
  /** @param {number} cut */
  const goTo = (cut) => player.seek(player.film.cuts[cut]?.start ?? player.index);
  /** @param {number} by */
  const shift = (by) => () => {
    const { cuts } = player.film,
      [from, to] = [index, neighbour(by)];
    act({ action: 'move', index, to }, () => goTo(from + by * cuts.filter(({ run }) => run === cuts[to].run).length));
  };
  $('earlier').onclick = shift(-1);
  $('later').onclick = shift(1);
  $('split').onclick = once(() => act({ action: 'split', index, frame: player.index }));
  $('remove').onclick = once(() =>
    act({ action: kind === 'cut' ? 'remove' : 'remove title', index }, () => publish('title', null)),
  );
  $('remove-repeats').onclick = once(() => act({ action: 'remove', index, repeats: true }));
  $('write-out').onclick = once(() => act({ action: 'write out', index }));
  onShortcut((event) => {
    const command = { s: 'split', Delete: 'remove', Backspace: 'remove' }[event.key];
    if (command && !$('cut').hidden && !(event.ctrlKey || event.metaKey || event.repeat)) $(command).click();
  });

  const add = find('#add', HTMLSelectElement);
  add.onchange = () => {
    const { value } = add,
      { cuts } = player.film,
      after = cuts.findLastIndex(({ run }) => run === cuts[cutAt(player)].run);
    add.value = '';
    /** @param {string} key */
    const words = (key) => panel.querySelector(/** @type {'textarea'} */ (`[data-key="${key}"] textarea`));
    const select = () => {
      publish('title', value === ' title' ? player.film.titles.length - 1 : null);
      if (value !== ' title') goTo(after + 1);
      return words(value === ' title' ? 'text' : 'card.text');
    };
    if (value === ' title') typeInto(edit({ action: 'add title', frame: player.index }).then(select, notify));
    else if (value === ' card') typeInto(edit({ action: 'add', index: after }).then(select, notify));
    else {
      leaveField();
      act({ action: 'add', index: after, shot: value }, select);
    }
  };

  const shots = add.appendChild(make('optgroup', { label: 'A shot, after this cut' }));
  const load = () => {
    const { visitShots, values } = player.film;
    shots.replaceChildren(...visitShots.map((name) => new Option(name, name)));
    $('setting-names').replaceChildren(
      ...leavesOf(definition('settings'), values).map(([keys]) => new Option(keys.join('.'))),
    );
    update();
    if (inUse()) reveal(editsWords());
  };
  player.addEventListener('load', load);
  player.addEventListener('change', () => {
    const title = player.film.titles[latest.title ?? -1];
    if (title && !inUse() && (player.index < title.start || player.index >= title.end)) publish('title', null);
    if (kind === 'cut' && index !== cutAt(player)) update();
  });
  on('title', update);
  on('state', ({ waiting }) => waiting.length && update());
  load();
}
