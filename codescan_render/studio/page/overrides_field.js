// A cut's `set` and `animate`: a field for each setting that the cut gives, and a search for any other.

import { make } from './dom.js';
import { fieldFor } from './fields.js';
import { definition, isVector, leavesOf, propertiesOf, types, valueAt } from './schema.js';
import { currentFilm } from './server.js';

/** @import { Field, Form } from './fields.js' */
/** @import { Schema, Value } from './messages.js' */

/** @param {Schema} schema */
const canAnimate = (schema) => types(schema)[0] === 'number' || schema.format === 'color' || isVector(schema);

/**
 * Until a setting that was found is changed, its field shows the film's value, and nothing is written.
 * @param {Form} form @param {Schema} schema @param {'set' | 'animate'} table @param {() => unknown} owner
 *   Returns something that differs from one cut to another.
 * @returns {Field}
 */
export function overridesField(form, schema, table, owner) {
  const animates = table === 'animate',
    list = make('div', {}),
    names = make('datalist', { id: `${table}-choices` });
  const search = make('input', { placeholder: 'Find a setting to add', ariaLabel: `Add to ${table}` });
  search.setAttribute('list', names.id);
  /** @type {Map<string, Field>} */
  const fields = new Map();
  /** @type {Map<string, Schema>} */
  let leaves = new Map();
  /** The settings that were found for this cut. @type {{ owner?: unknown, keys: string[] }} */
  let found = { keys: [] };
  let version = 0;

  /** A script may quote a dotted key whole. @param {string} dotted */
  const written = (dotted) => form.read([table, ...dotted.split('.')]) ?? form.read([table, dotted]);
  /** @type {Form} */
  const withFilmValues = {
    ...form,
    isOwn: ([, ...keys]) => written(keys.join('.')) !== undefined,
    read([, ...keys]) {
      /** @type {Value | undefined} */
      const value = valueAt(currentFilm().values, keys);
      return written(keys.join('.')) ?? (animates && value !== undefined ? [value, value] : value);
    },
  };

  function update() {
    if (version !== currentFilm().version) {
      const { values } = currentFilm(),
        all = leavesOf(definition('settings'), values);
      const allowed = all.filter(
        ([key, leaf]) => key.split('.')[0] in propertiesOf(schema) && (!animates || canAnimate(leaf)),
      );
      if (allowed.length !== leaves.size) names.replaceChildren(...allowed.map(([key]) => new Option(key)));
      [leaves, { version }] = [new Map(allowed), currentFilm()];
    }
    if (found.owner !== owner()) found = { owner: owner(), keys: [] };
    for (const [dotted, leaf] of leaves) {
      const shown = written(dotted) !== undefined || found.keys.includes(dotted);
      if (shown && !fields.has(dotted)) {
        const own = animates ? { 'x-key': leaf, minItems: 2, description: leaf.description } : leaf;
        const field = fieldFor(withFilmValues, own, [table, ...dotted.split('.')], dotted);
        fields.set(dotted, field);
        list.append(field.element);
      }
      const field = fields.get(dotted);
      if (field) field.element.hidden = !shown;
      if (shown) field?.update();
    }
  }

  search.onchange = () => {
    const dotted = search.value.trim();
    search.setCustomValidity(leaves.has(dotted) || !dotted ? '' : `There is no such setting to ${table}.`);
    if (!search.reportValidity() || !dotted) return;
    found.keys.push(dotted);
    search.value = '';
    update();
  };
  search.oninput = () => search.setCustomValidity('');
  return { element: make('div', { className: 'group overrides' }, list, search, names), update };
}
