// Reads the JSON Schema of a script, from which every field of the page is built.

import { on } from './server.js';

/** @import { Keys, Schema, Value } from './messages.js' */

/** @type {Record<string, Schema>} */
let definitions = {};

export async function loadSchema() {
  /** @type {Schema} */
  const schema = await (await fetch('schema')).json();
  definitions = schema.definitions ?? {};
  // A model's names are the `examples` of the settings that take them. Fields keep these lists, so each is refilled.
  on('state', ({ film }) => {
    for (const [key, names] of Object.entries(film?.choices ?? {})) {
      const setting = definitions[`setting.${key}`] ?? {};
      setting.examples = Object.assign(setting.examples ?? [], names, { length: names.length });
    }
  });
  return schema;
}

/** Returns a schema with its references followed. @param {Schema} schema @returns {Schema} */
export function resolved(schema) {
  const { $ref, allOf, ...rest } = schema;
  const target = allOf?.[0] ?? ($ref && definitions[$ref.replace('#/definitions/', '')]);
  return target ? { ...resolved(target), ...rest } : rest;
}

/** @param {string} name */
export const definition = (name) => resolved(definitions[name]);

/** @param {Schema} schema */
export const propertiesOf = (schema) => resolved(schema).properties ?? {};

/** Returns the schema that all the items of a list share, which is empty if each has its own. @param {Schema} schema */
export const itemOf = ({ items = {} }) => (Array.isArray(items) ? {} : resolved(items));

/** Returns the forms that a value may take. @param {Schema} schema @returns {Schema[]} */
export function formsOf(schema) {
  const { anyOf, ...notes } = resolved(schema);
  return anyOf ? anyOf.flatMap((form) => formsOf({ ...notes, ...resolved(form) })) : [notes];
}

/** @param {Schema} schema */
export const types = (schema) => [schema.type ?? 'any'].flat();
/** @param {Schema} schema */
export const isList = (schema) => types(schema).includes('array');
/** A list of a fixed length, such as a position. @param {Schema} schema */
export const isVector = (schema) => isList(schema) && Boolean(schema.properties);
/** @param {Schema} schema */
export const isTable = (schema) => Boolean(schema.properties) && !isList(schema);
/** Returns the schema of each table in a table by name, such as `nodes`, or else null. @param {Schema} schema */
export function namedTableOf({ additionalProperties: item }) {
  return item && isTable(resolved(item)) ? resolved(item) : null;
}
/** @param {Schema} schema */
export const isFile = (schema) => formsOf(schema).some(({ format }) => format === 'file');

/** @param {Value | undefined} value @param {Keys} keys @returns {Value | undefined} */
export function valueAt(value, [key, ...rest]) {
  if (key === undefined) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value)) return valueAt(value[Number(key) - 1], rest);
  return Object.hasOwn(value, key) ? valueAt(value[key], rest) : undefined;
}

/**
 * Returns each single setting inside a table, with its key path. `values` says which items each list has.
 * @param {Schema} schema @param {Value} values
 * @param {(table: Schema, keys: Keys) => unknown[]} namesIn Returns the names to take in a table by name.
 */
export function leavesOf(schema, values, namesIn = (_, keys) => Object.keys(valueAt(values, keys) ?? {})) {
  /** @param {Schema} part @param {Keys} keys @returns {[Keys, Schema][]} */
  function leaves(part, keys) {
    const items = valueAt(values, keys),
      named = namedTableOf(part);
    if (named) return namesIn(part, keys).flatMap((name) => leaves(named, [...keys, `${name}`]));
    if (isList(part) && isTable(itemOf(part)))
      return Array.isArray(items) ? items.flatMap((_, at) => leaves(itemOf(part), [...keys, `${at + 1}`])) : [];
    if (!isTable(part)) return [[keys, part]];
    return Object.entries(part.properties ?? {}).flatMap(([key, inner]) => leaves(resolved(inner), [...keys, key]));
  }
  return leaves(resolved(schema), []);
}
