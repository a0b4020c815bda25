// Builds the inspector's fields from a JSON Schema.

import { messageOf } from '../../review/player/player.js';
import { controlFor } from './compound_controls.js';
import { file as fileControl } from './controls.js';
import { acceptDrops, make, makeButton, once, row } from './dom.js';
import { finder } from './finder.js';
import { isFile, isList, isTable, itemOf, namedTableOf, propertiesOf, resolved } from './schema.js';
import { notify } from './server.js';

/** @import { Keys, ListChange, Schema, Value } from './messages.js' */
/** @import { Save } from './controls.js' */

/**
 * Where a set of fields reads and saves its values.
 * @typedef {object} Form
 * @property {(keys: Keys) => Value | undefined} read
 * @property {(keys: Keys) => boolean} isOwn Returns whether the user's own script sets this key.
 * @property {(keys: Keys, value: Value | File, gesture?: string) => Promise<void>} save
 * @property {(keys: Keys, change: ListChange, file?: File) => unknown} [changeList]
 */

/**
 * `update` shows the form's current values. `takeFile` saves a file in the first field that holds one.
 * `showCard` brings the card of a name into view, in a table by name.
 * @typedef {{ element: HTMLElement, update: () => void, takeFile?: Save, showCard?: (name: string) => void }} Field
 */

/** @param {string} key */
export const title = (key) => key.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase());

/**
 * Returns the field or the group for the value at `keys`.
 * @param {Form} form @param {Schema} given @param {Keys} keys @param {string} [name] Its label.
 * @returns {Field}
 */
export function fieldFor(form, given, keys, name) {
  const schema = resolved(given),
    named = namedTableOf(schema);
  if (named) return byName(form, schema, named, keys);
  if (isList(schema) && isTable(itemOf(schema))) return list(form, schema, keys);
  return isTable(schema) ? table(form, schema, keys, name) : field(form, schema, keys, name);
}

/** @param {Form} form @param {Schema} schema @param {Keys} keys @returns {Field} */
function field(form, schema, keys, name = title(keys[keys.length - 1])) {
  const dotted = keys.join('.'),
    error = make('p', { className: 'error', role: 'alert' });
  /** @type {Save} */
  const save = async (value, gesture) => {
    error.textContent = await form.save(keys, value, gesture).then(() => '', messageOf);
  };
  const control = controlFor(schema, dotted, save);
  const resetting = { className: 'reset', title: 'Take this out of the script', ariaLabel: `Reset ${dotted}` };
  const reset = makeButton('', () => save(null), resetting);
  const element = make(
    'div',
    { className: control.compact ? 'field compact' : 'field' },
    make('div', { className: 'label', title: dotted }, name, reset),
    control.element,
    make('p', { className: 'about' }, (schema.description ?? '').replaceAll('`', '')),
    error,
  );
  element.dataset.key = dotted;
  if (isFile(schema)) acceptDrops(element, (file) => save(file));
  const update = () => {
    control.show(form.read(keys));
    reset.hidden = !form.isOwn(keys);
    if (!element.contains(document.activeElement)) error.textContent = '';
  };
  return { element, update, takeFile: isFile(schema) ? save : undefined };
}

/**
 * A table that stands for a file shows the file, and its other keys once there is one.
 * @param {Form} form @param {Schema} schema @param {Keys} keys @param {string} [name] @returns {Field}
 */
function table(form, schema, keys, name) {
  const entries = Object.entries(propertiesOf(schema)).filter(([key]) => !(isFile(schema) && key === 'file'));
  const parts = entries.map(([key, inner]) => {
    const part = fieldFor(form, inner, [...keys, key]),
      nested = part.element.matches('.group:not(.of-file)');
    return nested ? { ...part, element: section(title(key), part.element) } : part;
  });
  const element = make('div', { className: 'group' }, ...parts.map((part) => part.element));
  const update = () => {
    for (const part of parts) part.update();
  };
  if (!isFile(schema)) return { element, update, takeFile: parts.find((part) => part.takeFile)?.takeFile };
  const file = field(form, schema, keys, name),
    more = section('Adjust', element);
  return {
    element: make('div', { className: 'group of-file' }, file.element, more),
    takeFile: file.takeFile,
    update() {
      file.update();
      more.classList.toggle('absent', !form.read(keys));
      update();
    },
  };
}

/**
 * A list of tables is a card for each. A file that is dropped anywhere on a card goes to its first file.
 * @param {Form} form @param {Schema} schema @param {Keys} keys @returns {Field}
 */
function list(form, schema, keys) {
  const dotted = keys.join('.'),
    cards = make('div', {});
  /** @type {Field[]} */
  const parts = [];
  /** @param {ListChange} change @param {File} [file] */
  const change = (change, file) => form.changeList?.(keys, change, file);
  /** @type {Save} */
  const addFile = (file) => file instanceof File && change({ action: 'add item' }, file);
  const adder = isFile(itemOf(schema))
    ? fileControl({ placeholder: 'Drop a file to add, or choose one' }, `Add: ${dotted}`, addFile)
    : null;
  const add = makeButton(
    'Add',
    once(() => change({ action: 'add item' })),
    { ariaLabel: `Add: ${dotted}` },
  );
  const foot = adder?.element ?? make('div', { className: 'buttons' }, add);
  adder?.show();
  if (adder) acceptDrops(foot, (file) => addFile(file));

  /** @param {number} index @returns {Field} */
  function card(index) {
    const place = [...keys, String(index + 1)],
      part = fieldFor(form, itemOf(schema), place);
    /** @param {string} sign @param {string} name @param {ListChange} made */
    const command = (sign, name, made) =>
      makeButton(
        sign,
        once(() => change(made)),
        { className: 'icon', title: name, ariaLabel: `${name}: ${place.join('.')}` },
      );
    const up = command('↑', 'Move up', { action: 'move item', index, to: index - 1 }),
      down = command('↓', 'Move down', { action: 'move item', index, to: index + 1 }),
      remove = command('×', 'Remove', { action: 'remove item', index });
    const side = make('div', { className: 'side' }, make('b', {}, String(index + 1)), up, down, remove);
    const element = make('div', { className: 'card item' }, side, part.element);
    const { takeFile } = part;
    if (takeFile) acceptDrops(element, (file) => takeFile(file));
    element.dataset.key = place.join('.');
    const update = () => {
      part.update();
      [up.disabled, down.disabled] = [!index, index === parts.length - 1];
      remove.disabled = parts.length <= (schema.minItems ?? 0);
    };
    return { element: cards.appendChild(element), update };
  }

  const update = () => {
    const items = form.read(keys),
      count = Array.isArray(items) ? items.length : 0;
    while (parts.length > count) parts.pop()?.element.remove();
    while (parts.length < count) parts.push(card(parts.length));
    for (const part of parts) part.update();
    foot.hidden = count >= (schema.maxItems ?? Infinity);
  };
  const element = make('div', { className: 'group list' }, cards, foot);
  element.dataset.key = dotted;
  return { element, update };
}

/**
 * A table by name is a card for each, and a search of the model's other names. A new card is saved with its first value.
 * @param {Form} form @param {Schema} schema @param {Schema} item @param {Keys} keys @returns {Field}
 */
function byName(form, schema, item, keys) {
  const dotted = keys.join('.'),
    cards = make('div', {});
  /** @type {Map<string, Field>} */
  const parts = new Map();
  /** The name that was last found, while the script says nothing of it. @type {string | null} */
  let found = null;

  /** @param {string} name @returns {Field} */
  function card(name) {
    const place = [...keys, name],
      part = fieldFor(form, item, place, 'File');
    const removeCard = () => (name === found ? showCard(null) : form.save(place, null).catch(notify));
    const removing = { className: 'icon', title: 'Remove', ariaLabel: `Remove: ${place.join('.')}` };
    const remove = makeButton('×', once(removeCard), removing);
    const element = make('div', { className: 'card item named' }, row(make('b', {}, name), remove), part.element);
    const { takeFile } = part;
    if (takeFile) acceptDrops(element, (file) => takeFile(file));
    element.dataset.key = place.join('.');
    const updateCard = () => {
      part.update();
      remove.disabled = name !== found && !form.isOwn(place);
    };
    return { element: cards.appendChild(element), update: updateCard };
  }

  function update() {
    const given = Object.keys(form.read(keys) ?? {});
    if (found !== null && given.includes(found)) found = null;
    const names = new Set(found === null ? given : [...given, found]);
    for (const [name, { element }] of parts) if (!names.has(name) && parts.delete(name)) element.remove();
    for (const name of names) if (!parts.has(name)) parts.set(name, card(name));
    for (const part of parts.values()) part.update();
  }

  /** @param {string | null} name */
  function showCard(name) {
    found = name;
    update();
    if (name !== null) parts.get(name)?.element.scrollIntoView({ block: 'nearest' });
  }

  const box = { placeholder: 'Find a name, or click in the picture', ariaLabel: `Add to ${dotted}` };
  const names = () => (schema.examples ?? []).map(String);
  const search = finder(box, 'The model has no such name.', names, showCard);
  const about = make('p', { className: 'about' }, schema.description ?? '');
  const element = make('div', { className: 'group list' }, cards, make('div', { className: 'rows' }, search, about));
  element.dataset.key = dotted;
  return { element, update, showCard };
}

/** @param {string} name @param {...HTMLElement} children */
export const section = (name, ...children) => make('details', {}, make('summary', {}, name), ...children);
