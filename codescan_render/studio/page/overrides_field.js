// A cut's `set` and `animate`: a field for each setting that the cut gives, and a search for any other.

import { make } from './dom.js';
import { fieldFor } from './fields.js';
import { finder } from './finder.js';
import {
  definition,
  formsOf,
  isFile,
  isVector,
  leavesOf,
  namedTableOf,
  propertiesOf,
  types,
  valueAt,
} from './schema.js';
import { currentFilm } from './server.js';

/** @import { Field, Form } from './fields.js' */
/** @import { Keys, Schema } from './messages.js' */

/** @param {Schema} form */
const canAnimate = (form) => types(form)[0] === 'number' || form.format === 'color' || isVector(form);

/** Returns a setting's schema as a list of keys, with only the forms that can be animated. @param {Schema} leaf */
function keysOf(leaf) {
  const value = leaf.anyOf ? { ...leaf, anyOf: formsOf(leaf).filter(canAnimate) } : leaf;
  return { 'x-key': value, minItems: 2, description: leaf.description };
}

/** Returns a value from which to start the keys of a setting that has none. @param {Schema} leaf */
const startOf = (leaf) =>
  leaf.default ?? (formsOf(leaf).some(({ format }) => format === 'color') ? '#808080' : (leaf.minimum ?? 1));

/**
 * Until a setting that was found is changed, its field shows the film's value, and nothing is written.
 * @param {Form} form @param {Schema} schema @param {'set' | 'animate'} table @param {() => unknown} owner
 *   Returns something that differs from one cut to another.
 * @returns {Field}
 */
export function overridesField(form, schema, table, owner) {
  const animates = table === 'animate',
    list = make('div', {});
  /** @type {Map<string, Field>} */
  const fields = new Map();
  /** The settings that were found for this cut. @type {{ owner?: unknown, leaves: [Keys, Schema][] }} */
  let found = { leaves: [] };
  /** All that can be found for one cut of one version. @type {{ stamp?: string, leaves: Map<string, [Keys, Schema]> }} */
  let all = { leaves: new Map() };

  /** @param {(table: Schema, keys: Keys) => unknown[]} namesIn As for `leavesOf`. */
  function allowed(namesIn) {
    const tables = propertiesOf(schema);
    return leavesOf(definition('settings'), currentFilm().values, namesIn).filter(
      ([keys, leaf]) => keys[0] in tables && (!animates || formsOf(leaf).some(canAnimate)),
    );
  }

  /** A bare path stands for a table's `file`. @param {Keys} keys */
  function written(keys) {
    const bare = keys.at(-1) === 'file' && form.read([table, ...keys.slice(0, -1)]);
    return typeof bare === 'string' ? bare : form.read([table, ...keys]);
  }

  /** @param {Keys} keys @param {Schema} leaf */
  function fieldOf(keys, leaf) {
    const read = () => {
      const value = valueAt(currentFilm().values, keys);
      const moves = value !== undefined && !(typeof value === 'string' && !value.startsWith('#'));
      return written(keys) ?? (animates ? Array(2).fill(moves ? value : startOf(leaf)) : value);
    };
    const withFilmValue = { ...form, read, isOwn: () => written(keys) !== undefined };
    return fieldFor(withFilmValue, animates ? keysOf(leaf) : leaf, [table, ...keys], keys.join('.'));
  }

  function update() {
    if (found.owner !== owner()) found = { owner: owner(), leaves: [] };
    const named = allowed((_, keys) => Object.keys(form.read([table, ...keys]) ?? {}));
    const shown = new Set();
    for (const [keys, leaf] of [...named.filter(([keys]) => written(keys) !== undefined), ...found.leaves]) {
      const dotted = keys.join('.'),
        field = fields.get(dotted) ?? fieldOf(keys, leaf);
      if (!fields.has(dotted)) list.append(field.element);
      fields.set(dotted, field);
      shown.add(field);
      field.update();
    }
    for (const field of fields.values()) field.element.hidden = !shown.has(field);
  }

  /** A name in a table of files, such as `screens`, takes no other key until it has a file. @param {[Keys, Schema]} leaf */
  const isReady = ([[key, name, inner]]) =>
    inner === 'file' ||
    !isFile(namedTableOf(definition(`setting.${key}`)) ?? {}) ||
    (valueAt(currentFilm().values, [key, name]) ?? form.read(['set', key, name]));

  function findable() {
    const stamp = `${currentFilm().version} ${owner()}`;
    if (all.stamp !== stamp) {
      const leaves = allowed(({ examples = [] }) => examples).filter(isReady);
      all = { stamp, leaves: new Map(leaves.map((leaf) => [leaf[0].join('.'), leaf])) };
    }
    return [...all.leaves.keys()];
  }

  const box = { placeholder: 'Find a setting to add', ariaLabel: `Add to ${table}` };
  const search = finder(box, `There is no such setting to ${table}.`, findable, (dotted) => {
    const leaf = all.leaves.get(dotted);
    if (leaf) found.leaves.push(leaf);
    update();
  });
  return { element: make('div', { className: 'group overrides' }, list, search), update };
}
