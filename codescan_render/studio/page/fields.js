// Builds the inspector's fields from a JSON Schema.

import { messageOf } from '../../review/player/player.js';
import * as controls from './controls.js';
import { acceptDrops, make, makeButton } from './dom.js';

/** @import { Keys, Schema, Value } from './messages.js' */
/** @import { MakeControl, Save } from './controls.js' */

/**
 * Where a set of fields reads and saves its values.
 * @typedef {object} Form
 * @property {(keys: Keys) => Value | undefined} read
 * @property {(keys: Keys) => boolean} isOwn Returns whether the user's own script sets this key.
 * @property {(keys: Keys, value: Value | File, gesture?: string) => Promise<void>} save
 * @property {(keys: Keys, action: 'append' | 'shorten') => unknown} [resize] Adds or removes a list's last item.
 */

/**
 * `update` shows the form's current values. `takeFile` saves a file in the first field that holds one.
 * @typedef {{ element: HTMLElement, update: () => void, takeFile?: Save }} Field
 */

/** @type {Record<string, Schema>} */
let definitions = {};

export async function loadSchema() {
  /** @type {Schema} */
  const schema = await (await fetch('schema')).json();
  definitions = schema.definitions ?? {};
  return schema;
}

/** Returns a schema with its references followed. @param {Schema} schema @returns {Schema} */
function resolved(schema) {
  const { $ref, allOf, ...rest } = schema;
  const target = allOf?.[0] ?? ($ref && definitions[$ref.replace('#/definitions/', '')]);
  return target ? { ...resolved(target), ...rest } : rest;
}

/** @param {Schema} schema */
export const propertiesOf = (schema) => resolved(schema).properties ?? {};

/** Returns the schema that all the items of a list share, which is empty if each has its own. @param {Schema} schema */
export const itemOf = ({ items = {} }) => (Array.isArray(items) ? {} : resolved(items));

/** @param {Value | undefined} value @param {Keys} keys @returns {Value | undefined} */
export function valueAt(value, [key, ...rest]) {
  if (key === undefined) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  return valueAt(Array.isArray(value) ? value[Number(key) - 1] : value[key], rest);
}

/** @param {string} key */
export const title = (key) => key.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase());

/** @param {Schema} schema */
const types = (schema) => [schema.type ?? 'any'].flat();
/** @param {Schema} schema */
const isList = (schema) => types(schema).includes('array');
/** @param {Schema} schema */
const isTable = (schema) => Boolean(schema.properties) && !isList(schema);
/** @param {Schema} schema */
const isFile = (schema) => [schema, ...(schema.anyOf ?? [])].some(({ format }) => format === 'file');

/** @param {Schema} schema @param {Keys} keys @param {Value} [value] @returns {MakeControl} */
function controlFor(schema, keys, value) {
  /** @param {...string} allowed */
  const only = (...allowed) => types(schema).every((type) => allowed.includes(type));
  if (isFile(schema)) return controls.file;
  if (schema.format === 'color') return controls.colour;
  if (schema.enum) return controls.choice;
  if (only('boolean')) return controls.toggle;
  if (only('number', 'integer')) return controls.number;
  if (types(schema).includes('string') && only('string', 'integer')) return controls.text;
  if (isList(schema) && schema.properties) return controls.vector;
  const texts = isList(schema) ? types(itemOf(schema)).includes('string') : keys.at(-1) === 'text';
  return texts && (Array.isArray(value) ? value : [value ?? '']).every((item) => typeof item === 'string')
    ? controls.lines
    : controls.anything;
}

/**
 * Returns the field or the group for the value at `keys`.
 * @param {Form} form @param {Schema} given @param {Keys} keys @returns {Field}
 */
export function fieldFor(form, given, keys) {
  const schema = resolved(given);
  if (isList(schema) && isTable(itemOf(schema))) return list(form, schema, keys);
  return isTable(schema) ? table(form, schema, keys) : field(form, schema, keys);
}

/** @param {Form} form @param {Schema} schema @param {Keys} keys @returns {Field} */
function field(form, schema, keys) {
  const dotted = keys.join('.'),
    error = make('p', { className: 'error', role: 'alert' });
  /** @type {Save} */
  const save = async (value, gesture) => {
    error.textContent = await form.save(keys, value, gesture).then(() => '', messageOf);
  };
  const control = controlFor(schema, keys, form.read(keys))(schema, dotted, save);
  const resetting = { className: 'reset', title: 'Take this out of the script', ariaLabel: `Reset ${dotted}` };
  const reset = makeButton('', () => save(null), resetting);
  const element = make(
    'div',
    { className: control.compact ? 'field compact' : 'field' },
    make('div', { className: 'label', title: dotted }, title(keys[keys.length - 1]), reset),
    control.element,
    make('p', { className: 'about' }, (schema.description ?? '').replaceAll('`', '')),
    error,
  );
  element.dataset.key = dotted;
  if (isFile(schema)) acceptDrops(element, save);
  const update = () => {
    control.show(form.read(keys));
    reset.hidden = !form.isOwn(keys);
    if (!element.contains(document.activeElement)) error.textContent = '';
  };
  return { element, update, takeFile: isFile(schema) ? save : undefined };
}

/**
 * A table that stands for a file shows the file, and its other keys once there is one.
 * @param {Form} form @param {Schema} schema @param {Keys} keys @returns {Field}
 */
function table(form, schema, keys) {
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
  const file = field(form, schema, keys),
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
  const add = makeButton('Add', () => form.resize?.(keys, 'append'), { ariaLabel: `Add: ${dotted}` });
  const remove = makeButton('Remove the last', () => form.resize?.(keys, 'shorten'));
  remove.ariaLabel = `Remove the last: ${dotted}`;
  const update = () => {
    const items = form.read(keys),
      count = Array.isArray(items) ? items.length : 0;
    while (parts.length > count) parts.pop()?.element.remove();
    while (parts.length < count) {
      const place = [...keys, String(parts.length + 1)],
        part = fieldFor(form, itemOf(schema), place);
      const card = make('div', { className: 'card item' }, make('b', {}, String(parts.length + 1)), part.element);
      if (part.takeFile) acceptDrops(card, part.takeFile);
      card.dataset.key = place.join('.');
      parts.push({ ...part, element: cards.appendChild(card) });
    }
    for (const part of parts) part.update();
    add.disabled = !count || count >= (schema.maxItems ?? Infinity);
    remove.disabled = count <= (schema.minItems ?? 0);
  };
  const buttons = make('div', { className: 'buttons' }, add, remove);
  return { element: make('div', { className: 'group' }, cards, buttons), update };
}

/** @param {string} name @param {...HTMLElement} children */
export const section = (name, ...children) => make('details', {}, make('summary', {}, name), ...children);
