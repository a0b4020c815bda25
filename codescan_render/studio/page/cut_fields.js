// The fields of a cut and of a title. A key that is not named here finds its own place, from the schema.

import { make } from './dom.js';
import { fieldFor, section, title } from './fields.js';
import { overridesField } from './overrides_field.js';
import { definition, formsOf, isTable, itemOf, propertiesOf, resolved } from './schema.js';
import { currentFilm } from './server.js';

/** @import { Field, Form } from './fields.js' */
/** @import { Schema } from './messages.js' */

const TIMING = ['name', 'shot', 'from', 'to', 'length', 'total'];
const TRANSITIONS = ['dissolve', 'fade_in', 'fade_out'];
/** @type {Record<string, string>} */
const NAMES = { set: 'Settings for this cut', animate: 'Animated settings' };

/** @param {HTMLElement[]} elements */
const grid = (elements) => make('div', { className: 'pairs' }, ...elements);

/** Returns the schema of a title or a card, with its words first. @param {Schema} schema @returns {Schema} */
function wordsFirst(schema) {
  const { text, ...rest } = propertiesOf(schema);
  return text ? { ...resolved(schema), properties: { text, ...rest } } : resolved(schema);
}

/** @param {Form} form @param {Schema} script */
export const titleFields = (form, script) => fieldFor(form, wordsFirst(itemOf(propertiesOf(script).title)), []);

/** @param {Form} form @param {Schema} script @param {() => unknown} owner As for `overridesField`. @returns {Field} */
export function cutFields(form, script, owner) {
  const schemas = Object.entries(propertiesOf(itemOf(propertiesOf(script).cut)));
  const parts = new Map(
    schemas.map(([key, given]) => {
      const own = key === 'camera' ? formsOf(given)[0] : wordsFirst(given);
      const schema = key === 'shot' ? { ...given, examples: currentFilm().visitShots } : own;
      const overrides = key === 'set' || key === 'animate';
      const field = overrides ? overridesField(form, schema, key, owner) : fieldFor(form, schema, [key]);
      const folded = isTable(schema) && !schema['x-excludes'];
      const element = folded ? section(NAMES[key] ?? title(key), field.element) : field.element;
      element.dataset.part = key;
      return [key, { schema, folded, element, update: field.update }];
    }),
  );
  // The name of one of a model's cameras reaches the page in the cut's `set`.
  const named = currentFilm().choices.camera && fieldFor(form, definition('setting.camera'), ['set', 'camera']);
  const unplaced = new Set(parts.keys());
  /** Returns the elements of those of some keys that have no place yet. @param {string[]} keys */
  const take = (keys) => keys.flatMap((key) => (unplaced.delete(key) && parts.get(key)?.element) || []);
  /** @param {(part: { schema: Schema, folded: boolean }) => unknown} test */
  const those = (test) => [...parts].filter(([, part]) => test(part)).map(([key]) => key);
  const element = make(
    'div',
    {},
    ...take(those(({ schema }) => schema['x-excludes'])),
    grid(take(TIMING)),
    ...take(['speed']),
    named?.element ?? '',
    ...take(['title', 'camera', ...those(({ folded }) => folded)]),
    section('Transitions', grid(take(TRANSITIONS)), ...take(['fade_colour'])),
    section('More', ...take([...unplaced])),
  );

  /** @param {string} key */
  const has = (key) => form.read([key]) !== undefined;
  const update = () => {
    const excluded = [...parts].flatMap(([key, { schema }]) => (has(key) && schema['x-excludes']) || []);
    for (const [key, { schema, element, update, folded }] of parts) {
      // A card, a clip and a camera are each made by a command, and not key by key.
      const needs = schema['x-needs'] ?? ((schema['x-excludes'] || key === 'camera') && key);
      element.hidden = excluded.includes(key) || Boolean(needs && !has(needs));
      element.classList.toggle('given', folded && has(key));
      if (!element.hidden) update();
    }
    if (named) named.element.hidden = excluded.includes('camera') || has('camera');
    named?.update();
  };
  return { element, update };
}
