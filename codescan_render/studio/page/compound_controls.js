// Chooses the control for a schema, and makes those that are built from others: lists, keys and unions.

import * as controls from './controls.js';
import { make, makeButton, once, row } from './dom.js';
import { definition, formsOf, isList, isVector, itemOf, propertiesOf, types } from './schema.js';

/** @import { Control, MakeControl, Save } from './controls.js' */
/** @import { Schema, Table, Value } from './messages.js' */

/** @param {Value | File | undefined} value @returns {value is Table} */
const isObject = (value) => Object.getPrototypeOf(value ?? 0) === Object.prototype;

/** @param {Schema} schema @param {...string} allowed */
const only = (schema, ...allowed) => types(schema).every((type) => allowed.includes(type));

/** @type {MakeControl} */
export function controlFor(given, label, save) {
  if (given['x-key']) return keyed(given, label, save);
  const forms = formsOf(given);
  // A value that may be one item or a list of them is shown as the list.
  const schema = forms.find((form) => isList(form) && !isVector(form)) ?? forms[0];
  if (isList(schema) && !isVector(schema)) {
    const item = itemOf(schema),
      plain = only(item, 'string', 'integer') && types(item).includes('string') && !item.enum && !schema.examples;
    return (plain ? controls.lines : several)(schema, label, save);
  }
  if (forms.length > 1) {
    const typed = forms.every((form) => only(form, 'number', 'integer', 'string') && !form.format);
    const examples = forms.flatMap((form) => form.enum ?? form.examples ?? []);
    return typed ? controls.word({ ...schema, examples }, label, save) : union(given, label, save);
  }
  return simpleControl(schema)(schema, label, save);
}

/** @param {Schema} schema @returns {MakeControl} */
function simpleControl(schema) {
  if (schema.format === 'file') return controls.file;
  if (schema.format === 'color') return controls.colour;
  if (schema.enum || schema.examples) return controls.choice;
  if (only(schema, 'boolean')) return 'default' in schema ? controls.toggle : controls.choice;
  if (only(schema, 'number', 'integer')) return controls.number;
  if (only(schema, 'number', 'boolean')) return controls.share;
  if (only(schema, 'string', 'integer')) return controls.text;
  if (isVector(schema)) return controls.vector;
  if (only(schema, 'object')) return schema.properties ? record : controls.named;
  return controls.word;
}

/** A small table that is one value, such as a reference to a setting. @type {MakeControl} */
function record(schema, label, save) {
  /** @type {Table} */
  let table = {};
  const parts = Object.entries(propertiesOf(schema)).map(([key, inner]) => {
    const control = controls.word(inner, `${label} ${key}`, (value) =>
      save(value === null || value instanceof File ? null : { ...table, [key]: value }),
    );
    // The page has one list of suggestions for each such key that it knows.
    control.element.setAttribute('list', `${key}-names`);
    return { key, ...control };
  });
  /** @type {Control['show']} */
  const show = (value) => {
    table = isObject(value) ? value : {};
    for (const part of parts) part.show(table[part.key]);
  };
  return { element: row(...parts.map(({ element }) => element)), show };
}

/** Returns what a form of a value is called. @param {Schema} form */
function nameOf(form) {
  /** @type {Record<string, string>} */
  const words = { color: 'colour', file: 'file', array: 'numbers', number: 'number', string: 'text' };
  if (form.enum) return 'name';
  if (form.properties && !isList(form)) return Object.keys(form.properties)[0];
  return words[form.format ?? types(form)[0]];
}

/**
 * Returns a value as one of the `forms` shows it, or undefined if it does not have that form.
 * @param {Value | undefined} value @param {Schema} form @param {Schema[]} forms
 */
function inForm(value, form, forms) {
  const spread = form['x-spread'],
    type = Array.isArray(value) ? 'array' : typeof value;
  if (spread && typeof value === 'number') return isVector(form) ? spread.map((item) => item ?? value) : value;
  if (spread && Array.isArray(value) && !isVector(form)) {
    const one = value[spread.indexOf(null)];
    return spread.every((item, place) => value[place] === (item ?? one)) ? one : undefined;
  }
  if (types(form)[0] !== type) return undefined;
  if (typeof value !== 'string') return value;
  const texts = forms.filter((other) => types(other)[0] === type);
  const fitting =
    texts.find((other) => other.enum?.includes(value)) ??
    texts.find(({ format }) => format === (/\.[a-z]+$/i.test(value) ? 'file' : 'color'));
  return form === (fitting ?? texts[0]) ? value : undefined;
}

/** A value that has several forms, with a choice of them. @type {MakeControl} */
function union(schema, label, save) {
  const forms = formsOf(schema),
    parts = forms.map((form) => controlFor({ ...form, default: inForm(form.default, form, forms) }, label, save));
  const names = forms.map((form) => make('option', {}, nameOf(form)));
  const select = make('select', { className: 'form', ariaLabel: `Form of ${label}` }, ...names);
  /** The value for which a form was last chosen. Until it changes, the user's own choice stands. */
  let shown = '';
  const reveal = () => {
    for (const [index, { element }] of parts.entries()) element.hidden = index !== select.selectedIndex;
  };
  select.onchange = reveal;
  /** @type {Control['show']} */
  const show = (given) => {
    const value = given ?? schema.default,
      values = forms.map((form) => inForm(value, form, forms));
    const fitting = values.findIndex((one) => one !== undefined);
    if (shown !== `${JSON.stringify(value)}` && values[select.selectedIndex] === undefined)
      select.selectedIndex = Math.max(fitting, 0);
    shown = `${JSON.stringify(value)}`;
    for (const [index, part] of parts.entries()) part.show(values[index]);
    reveal();
  };
  return { element: row(...parts.map(({ element }) => element), select), show };
}

/**
 * Keeps a row for each item of a list. A row that stays is not made again, and so keeps the focus.
 * @param {(index: number) => Control} makeRow
 */
function rows(makeRow) {
  const element = make('div', { className: 'rows' });
  /** @type {Control[]} */
  const parts = [];
  /** @param {Value[]} items */
  const show = (items) => {
    while (parts.length > items.length) parts.pop()?.element.remove();
    while (parts.length < items.length) element.append(parts[parts.push(makeRow(parts.length)) - 1].element);
    for (const [index, part] of parts.entries()) part.show(items[index]);
  };
  return { element, show };
}

/** @param {string} label @param {() => unknown} remove */
const removeButton = (label, remove) =>
  makeButton('×', once(remove), { className: 'icon', title: 'Remove', ariaLabel: `Remove ${label}` });

/** A list, such as a title's lines. A new row is saved once it has a value. @type {MakeControl} */
function several(schema, label, save) {
  /** @type {Value[]} */
  let items = [];
  /** @param {Value[]} changed @param {string} [gesture] */
  const saveItems = (changed, gesture) => {
    items = changed;
    const given = items.filter((item) => item !== null && item !== '');
    save(given.length ? given : null, gesture);
  };
  const list = rows((index) => {
    const name = `${label} ${index + 1}`;
    /** @type {Save} */
    const saveItem = (value, gesture) => value instanceof File || saveItems(items.with(index, value), gesture);
    const { element, show } = controlFor({ ...itemOf(schema), examples: schema.examples }, name, saveItem);
    const remove = removeButton(name, () => {
      saveItems(items.toSpliced(index, 1));
      list.show(items);
    });
    return { element: row(element, remove), show };
  });
  const addRow = () => {
    items = [...items, null];
    list.show(items);
    list.element.lastElementChild?.querySelector(/** @type {'input'} */ ('textarea, input, select'))?.focus();
  };
  const add = makeButton('Add', addRow, { className: 'link', ariaLabel: `Add to ${label}` });
  /** @type {Control['show']} */
  const show = (value) => {
    // While a row is being typed in, it stays, even if it is empty and so not in the script.
    if (document.activeElement?.matches('textarea') && list.element.contains(document.activeElement)) return;
    items = value === undefined ? [] : Array.isArray(value) ? value : [value];
    items = items.length ? items : [null];
    list.show(items);
    add.disabled = items.length >= (schema.maxItems ?? Infinity);
  };
  return { element: make('div', {}, list.element, add), show };
}

/** One value, or a list of keys through which it moves, each with its time and its ease. @type {MakeControl} */
function keyed(schema, label, save) {
  const valueSchema = { ...schema['x-key'], default: schema.default ?? schema['x-key']?.default },
    least = schema.minItems ?? 1;
  /** @type {Table[]} */
  let keys = [];
  /** @param {Table[]} changed @param {string} [gesture] */
  const saveKeys = (changed, gesture) => {
    keys = changed;
    const written = keys.map((key) => {
      const given = Object.entries(key).filter(([, part]) => part !== null && part !== undefined);
      return given.length > 1 ? Object.fromEntries(given) : (key.value ?? null);
    });
    save(keys.length > 1 ? written : (keys[0].value ?? null), gesture);
  };
  const list = rows((index) => {
    /** @param {string} part @param {Schema} inner */
    const partFor = (part, inner) =>
      controlFor(inner, `${label} key ${index + 1} ${part}`, (value, gesture) => {
        if (!(value instanceof File)) saveKeys(keys.with(index, { ...keys[index], [part]: value }), gesture);
      });
    const value = partFor('value', valueSchema),
      at = partFor('at', { ...definition('key.at'), placeholder: 'evenly spread' }),
      ease = partFor('ease', definition('key.ease'));
    const remove = removeButton(`${label} key ${index + 1}`, () => saveKeys(keys.toSpliced(index, 1)));
    /** @param {string} name @param {...HTMLElement} parts */
    const line = (name, ...parts) => row(make('small', {}, name), ...parts);
    return {
      element: make(
        'div',
        { className: 'key' },
        line('At', at.element, remove),
        line('Value', value.element),
        line('Ease', ease.element),
      ),
      show() {
        remove.disabled = keys.length <= least;
        at.show(keys[index].at);
        ease.show(keys[index].ease);
        value.show(keys[index].value);
      },
    };
  });
  // The last key may be at the very end, so a new one goes before it, with no time of its own.
  const addKey = () => saveKeys(keys.toSpliced(-1, 0, { value: (keys.at(-2) ?? keys[0]).value }));
  const add = makeButton('Add a key', addKey, { className: 'link', ariaLabel: `Add a key to ${label}` });
  /** @type {Control['show']} */
  const show = (given) => {
    const value = given ?? schema.default;
    const isPoint =
      least < 2 && Array.isArray(value) && typeof value[0] === 'number' && formsOf(valueSchema).some(isVector);
    keys = (Array.isArray(value) && !isPoint ? value : [value]).map((key) => (isObject(key) ? key : { value: key }));
    list.show(keys);
    add.hidden = value === undefined;
  };
  return { element: make('div', {}, list.element, add), show };
}
