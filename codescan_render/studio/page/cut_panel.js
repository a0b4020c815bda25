// The keys of the cut under the playhead, or of the title that was chosen, and the commands that act on it.

import { $, find, formatTime, make, onShortcut } from './dom.js';
import { fieldFor, itemOf, propertiesOf, section, valueAt } from './fields.js';
import { edit, latest, notify, on, publish } from './server.js';

/** @import { Change, Schema, StudioPlayer, Table } from './messages.js' */
/** @import { Field, Form } from './fields.js' */

/** @typedef {{ kind: 'cut' | 'title', index: number, name: string, start: number, end: number, table: Table }} Selected */

const TIMING = ['name', 'shot', 'from', 'to', 'length', 'speed'];

/** Returns the index of the cut under the playhead. @param {StudioPlayer} player */
export const cutAt = (player) => player.film.cuts.findIndex(({ end }) => player.index < end);

/** @param {Schema} schema @param {StudioPlayer} player */
export function cutPanel(schema, player) {
  const [cutKeys, titleKeys] = ['cut', 'title'].map((kind) => propertiesOf(itemOf(propertiesOf(schema)[kind])));
  const fonts = Object.keys(propertiesOf(propertiesOf(schema).fonts));
  const fontRoles = fonts.filter((key) => !['fallback', 'language'].includes(key));
  /** @returns {Selected} */
  const chosen = () => {
    const { cuts, titles } = player.film,
      index = latest.title ?? -1;
    if (titles[index]) return { kind: 'title', index, name: `Title ${index + 1}`, ...titles[index] };
    return { kind: 'cut', index: cutAt(player), ...cuts[cutAt(player)] };
  };
  /** @param {Selected} item @returns {Form} */
  const formFor = ({ kind, index }) => {
    /** @type {Form['read']} */
    const read = (keys) => valueAt(player.film[`${kind}s`][index]?.table, keys);
    /** @type {Form['save']} */
    const save = (keys, value, gesture) => {
      /** @satisfies {Change} */
      const change = { action: /** @type {const} */ (`set in ${kind}`), index, keys, gesture };
      return value instanceof File ? edit(change, value) : edit({ ...change, value: value === '' ? null : value });
    };
    return { read, save, isOwn: (keys) => read(keys) !== undefined };
  };

  let shown = '';
  /** @type {Field[]} */
  let fields = [];
  /** @param {Selected} item */
  function build(item) {
    const form = formFor(item),
      { card, clip, camera, each, part, title } = item.table;
    /**
     * Adds a field for each of the `keys`, and returns their elements.
     * @param {Record<string, Schema>} properties @param {string[]} keys @param {...string} within
     */
    const some = (properties, keys, ...within) => {
      const added = keys.map((key) => fieldFor(form, properties[key], [...within, key]));
      fields.push(...added);
      return added.map(({ element }) => element);
    };
    /** @param {HTMLElement[]} elements */
    const grid = (elements) => make('div', { className: 'pairs' }, ...elements);
    /**
     * Adds the fields of a title or a card. `own` are the keys that only this kind has.
     * @param {Record<string, Schema>} properties @param {string[]} own @param {...string} within
     */
    const copy = (properties, own, ...within) => {
      const colour = valueAt(item.table, [...within, 'colour']);
      const keys = { ...properties };
      // A blank choice takes the key out, and leaves the matter to the film.
      for (const key of ['align', 'arrive', 'leave'])
        keys[key] = { ...keys[key], enum: ['', ...(keys[key]?.enum ?? [])] };
      keys.plate = { ...keys.plate, enum: ['', true, false] };
      keys.font = { ...keys.font, enum: ['', ...fontRoles] };
      if (typeof colour !== 'object') keys.colour = { ...keys.colour, format: 'color' };
      const shared = ['colour', 'font', 'arrive', 'leave'];
      return some(keys, ['text', 'picture', 'brand', 'scale', ...own, ...shared], ...within);
    };
    /** @param {...string} within */
    const titleFields = (...within) => [
      ...copy(titleKeys, ['place', 'at', 'align', 'width', 'scrim', 'plate'], ...within),
      grid(some(titleKeys, ['from', 'length', 'to'], ...within)),
    ];
    fields = [];
    if (item.kind === 'title') return titleFields();
    const [cardKeys, cameraKeys] = [cutKeys.card, cutKeys.camera].map(propertiesOf);
    const shot = each ? cutKeys.shot : { ...cutKeys.shot, enum: ['', ...player.film.visitShots] };
    const timing = clip ? ['name', 'length', 'speed'] : TIMING;
    const framing = ['in', 'out', 'fit', 'crop', 'zoom', 'centre'];
    const elements = [
      ...(typeof clip === 'object' ? [grid(some(propertiesOf(cutKeys.clip), framing, 'clip'))] : []),
      ...(card ? copy(cardKeys, ['background', 'brackets'], 'card') : []),
      grid(some({ ...cutKeys, shot }, card ? ['name', 'length'] : [...timing, ...(each ? ['each', 'total'] : [])])),
      ...(part ? some(cutKeys, ['part']) : []),
      ...(title ? [section('Title', ...titleFields('title'))] : []),
      section(
        'Transitions',
        grid(some(cutKeys, ['dissolve', 'fade_in', 'fade_out'])),
        ...some(cutKeys, ['fade_colour']),
      ),
    ];
    if (!camera) return elements;
    const lens = grid(some(cameraKeys, ['fov', 'roll', 'focus', 'within'], 'camera'));
    return [...elements, section('Lens', lens, ...some(cameraKeys, ['overlay'], 'camera'), ...some(cutKeys, ['ease']))];
  }

  function update() {
    const item = chosen(),
      { fps, cuts, secondCamera } = player.film,
      isCut = item.kind === 'cut';
    const optional = ['card', 'clip', 'camera', 'each', 'part', 'title'].filter((key) => key in item.table);
    const shape = JSON.stringify([item.kind, item.index, player.film.visitShots, optional, typeof item.table.clip]);
    if (shape !== shown) $('chosen-fields').replaceChildren(...build(item));
    shown = shape;
    for (const field of fields) field.update();
    const span = make('small', {}, `${formatTime(item.start / fps)} to ${formatTime(item.end / fps)}`);
    $('chosen').replaceChildren(item.name, span);
    $('camera').hidden = !isCut || !secondCamera || 'card' in item.table || 'clip' in item.table;
    find('#split', HTMLButtonElement).disabled = !isCut;
    find('#earlier', HTMLButtonElement).disabled = !isCut || !item.index;
    find('#later', HTMLButtonElement).disabled = !isCut || item.index === cuts.length - 1;
  }

  /** @param {Change} change @param {() => void} [then] */
  const act = (change, then) => edit(change).then(then, notify);
  /** @param {number} index */
  const goTo = (index) => () => player.seek(player.film.cuts[index]?.start ?? player.index);
  /** @param {number} by */
  const shift = (by) => () => {
    const index = cutAt(player);
    act({ action: 'move', index, to: index + by }, goTo(index + by));
  };
  $('earlier').onclick = shift(-1);
  $('later').onclick = shift(1);
  $('split').onclick = () => act({ action: 'split', index: cutAt(player), frame: player.index });
  $('remove').onclick = () => {
    const { kind, index } = chosen();
    act({ action: kind === 'cut' ? 'remove' : 'remove title', index }, () => publish('title', null));
  };
  const add = find('#add', HTMLSelectElement);
  add.onchange = () => {
    const { value } = add,
      index = cutAt(player);
    add.value = '';
    add.blur();
    if (value === ' title')
      act({ action: 'add title', frame: player.index }, () => publish('title', player.film.titles.length - 1));
    else act({ action: 'add', index, shot: value === ' card' ? null : value }, goTo(index + 1));
  };
  onShortcut((event) => {
    const command = { s: 'split', Delete: 'remove', Backspace: 'remove' }[event.key];
    if (command && !$('cut').hidden && !event.ctrlKey && !event.metaKey) $(command).click();
  });

  const shots = add.appendChild(make('optgroup', { label: 'A shot, after this cut' }));
  let index = -1;
  const load = () => {
    shots.replaceChildren(...player.film.visitShots.map((name) => new Option(name, name)));
    update();
  };
  player.addEventListener('load', load);
  player.addEventListener('change', () => {
    const title = player.film.titles[latest.title ?? -1];
    if (title && (player.index < title.start || player.index >= title.end)) publish('title', null);
    if (index !== cutAt(player)) update();
    index = cutAt(player);
  });
  on('title', update);
  load();
}
