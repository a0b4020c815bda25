// Reads the JSON Schema of a script, from which every field of the page is built.

/** @import { Keys, Schema, Value } from './messages.js' */

/** @type {Record<string, Schema>} */
let definitions = {};

export async function loadSchema() {
  /** @type {Schema} */
  const schema = await (await fetch('schema')).json();
  definitions = schema.definitions ?? {};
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
/** @param {Schema} schema */
export const isFile = (schema) => formsOf(schema).some(({ format }) => format === 'file');

/** @param {Value | undefined} value @param {Keys} keys @returns {Value | undefined} */
export function valueAt(value, [key, ...rest]) {
  if (key === undefined) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  return valueAt(Array.isArray(value) ? value[Number(key) - 1] : value[key], rest);
}

/**
 * Returns each single setting inside a table, by its dotted key. `values` says how many items each list has.
 * @param {Schema} given @param {Value | undefined} values @param {Keys} keys @returns {[string, Schema][]}
 */
export function leavesOf(given, values, keys = []) {
  const schema = resolved(given),
    items = valueAt(values, keys);
  if (isList(schema) && isTable(itemOf(schema)))
    return Array.isArray(items)
      ? items.flatMap((_, at) => leavesOf(itemOf(schema), values, [...keys, `${at + 1}`]))
      : [];
  if (!isTable(schema)) return [[keys.join('.'), schema]];
  return Object.entries(propertiesOf(schema)).flatMap(([key, inner]) => leavesOf(inner, values, [...keys, key]));
}
