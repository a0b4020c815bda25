// The inspector: every setting of the film, searchable, with the brand's own first.

import { $, acceptDrops, find, findAll, make, makeButton, pointIn } from './dom.js';
import { fieldFor, section, title } from './fields.js';
import { isTable, itemOf, namedTableOf, propertiesOf, resolved, valueAt } from './schema.js';
import { ask, currentFilm, edit, notify, on, waitingValue } from './server.js';
import { onShortcut } from './typing.js';

/** @import { Schema, StudioPlayer } from './messages.js' */
/** @import { Preview } from './preview.js' */
/** @import { Field, Form } from './fields.js' */

const FIRST = ['words', 'palette', 'works', 'team', 'notes', 'theme', 'music'];
const MUSIC = ['audio', 'audio_in', 'audio_fade', 'bpm', 'first_beat', 'beats_per_bar'];
/** @type {Record<string, string>} */
const NAMES = { crt: 'CRT', theme: 'Theme and logo' };

const searchBox = find('#search', HTMLInputElement);
const scopeChoice = find('#scope select', HTMLSelectElement);
const topGroups = () => findAll('#settings > details', HTMLDetailsElement);

const scope = () => currentFilm().scopes[scopeChoice.selectedIndex] ?? currentFilm().scopes[0];

/** @type {Form} */
const settingsForm = {
  read: (keys) => waitingValue('set', keys) ?? valueAt(currentFilm().values, keys),
  isOwn: (keys) => scope().own.includes(keys.join('.')),
  save(keys, value, gesture) {
    const change = { action: /** @type {const} */ ('set'), keys, gesture, scope: scope().keys };
    return value instanceof File ? edit(change, value) : edit({ ...change, value });
  },
  changeList: (keys, change, file) => edit({ ...change, keys, scope: scope().keys }, file).catch(notify),
};

/** Offers the tables that a change can go to. With an output shown, its own is chosen. */
function showScopes() {
  const { scopes, output } = currentFilm();
  const names = scopes.map(({ keys }) =>
    keys[1] ? `only ${keys[1]}` : keys[0] ? `every ${keys[0]} frame` : 'every output',
  );
  if (names.join() === [...scopeChoice.options].map(({ text }) => text).join()) return;
  scopeChoice.replaceChildren(...names.map((name) => new Option(name)));
  scopeChoice.selectedIndex = output ? names.length - 1 : 0;
}

/**
 * A click on a thing in the picture shows its card, and footage that is dropped on it makes it a screen.
 * @param {StudioPlayer} player @param {Preview} preview @param {(table: string, name: string) => void} showCard
 */
function cardsFromPicture(player, preview, showCard) {
  /** @param {MouseEvent} event @returns {Promise<Record<string, string>>} */
  const namesAt = (event) =>
    ask('choices', { frame: player.index, aim: preview.aim, point: pointIn(event, $('screen')) }).catch(() => ({}));
  $('screen').onclick = async (event) => {
    if ($('design').hidden) return;
    const names = await namesAt(event);
    const table = topGroups().find(({ open, dataset }) => open && names[dataset.table ?? ''])?.dataset.table ?? 'nodes';
    if (table in names) showCard(table, names[table]);
  };
  acceptDrops($('screen'), async (file, event) => {
    const { screens: name } = await namesAt(event);
    if (name === undefined) return notify('Drop a clip or a picture on the part of the model that should show it.');
    settingsForm.save(['screens', name], file).then(() => showCard('screens', name), notify);
  });
}

/** @param {Schema} schema @param {(name: string) => void} showTab @param {StudioPlayer} player @param {Preview} preview */
export function designPanel(schema, showTab, player, preview) {
  const tables = Object.entries(propertiesOf(schema)).filter(([, inner]) => inner['x-setting']);
  const { kind } = currentFilm();
  /** @type {Map<string, Field[]>} */
  const parts = new Map([['music', MUSIC.map((key) => fieldFor(settingsForm, propertiesOf(schema)[key], [key]))]]);
  // The settings that are in no table share a group, which comes first with the tables of the model's names.
  const leading = [kind];
  for (const [key, given] of tables) {
    const inner = resolved(given),
      group = isTable(inner) || isTable(itemOf(inner)) || namedTableOf(inner) ? key : kind;
    parts.set(group, [...(parts.get(group) ?? []), fieldFor(settingsForm, inner, [key])]);
    if (namedTableOf(inner)) leading.push(key);
  }
  const first = [...leading, ...FIRST].filter((key) => parts.has(key));
  for (const key of new Set([...first, ...parts.keys()])) {
    const group = section(NAMES[key] ?? title(key), ...(parts.get(key) ?? []).map(({ element }) => element));
    find('summary', HTMLElement, group).append(make('i', { className: 'changed', title: 'Your script changes this' }));
    group.dataset.table = key;
    group.open = key === first[0];
    $('settings').append(group);
  }

  /** @param {string} key */
  const jump = (key) => {
    searchBox.value = '';
    search();
    for (const group of topGroups()) group.open = group.dataset.table === key;
    find('#settings > [open]', HTMLElement).scrollIntoView({ block: 'nearest' });
  };
  $('jumps').replaceChildren(...first.map((key) => makeButton(title(key), () => jump(key))));
  if (currentFilm().choices.nodes)
    cardsFromPicture(player, preview, (table, name) => {
      showTab('design');
      jump(table);
      parts.get(table)?.[0].showCard?.(name);
    });

  const update = () => {
    showScopes();
    for (const part of [...parts.values()].flat()) part.update();
    for (const group of topGroups())
      find('.changed', HTMLElement, group).hidden = !group.querySelector('.reset:not([hidden])');
    if (searchBox.value) search();
  };
  on('state', update);
  scopeChoice.onchange = update;
  searchBox.oninput = search;
  onShortcut((event) => {
    if (event.key !== '/') return;
    event.preventDefault();
    showTab('design');
    searchBox.select();
  });
  acceptDrops(document.body, () =>
    notify('Drop a file on a card or a field that takes one in the inspector, or footage or music on the timeline.'),
  );
}

/** The groups that were open before the search began. @type {HTMLElement[] | null} */
let opened = null;

/** Shows only the fields whose key, description or value has every word. */
function search() {
  const words = searchBox.value.toLowerCase().replaceAll('color', 'colour').split(/\s+/).filter(Boolean);
  const groups = findAll('details, .item', HTMLElement, $('settings'));
  opened ??= groups.filter((group) => group.hasAttribute('open'));
  for (const field of findAll('.field', HTMLElement, $('settings'))) {
    const { key = '' } = field.dataset,
      value = settingsForm.read(key.split('.'));
    const said =
      `${key} ${key.replace(/[._]/g, ' ')} ${find('.about', HTMLElement, field).textContent} ${value ?? ''}`.toLowerCase();
    field.hidden = !words.every((word) => said.includes(word)) && !field.contains(document.activeElement);
  }
  for (const list of findAll('.list', HTMLElement, $('settings')))
    list.classList.toggle(
      'found',
      words.every((word) => list.dataset.key?.includes(word)),
    );
  for (const group of groups) {
    group.hidden = Boolean(words.length) && !group.querySelector('.field:not([hidden]), .found');
    if (group instanceof HTMLDetailsElement) group.open = Boolean(words.length) || opened.includes(group);
  }
  $('settings').classList.toggle('searching', Boolean(words.length));
  $('no-match').hidden = groups.some(({ hidden }) => !hidden);
  if (!words.length) opened = null;
}
