// The inspector: every setting of the film, searchable, with the brand's own first.

import { $, acceptDrops, find, findAll, make, makeButton } from './dom.js';
import { fieldFor, section, title } from './fields.js';
import { propertiesOf, valueAt } from './schema.js';
import { currentFilm, edit, notify, on, waitingValue } from './server.js';
import { onShortcut } from './typing.js';

/** @import { Schema } from './messages.js' */
/** @import { Form } from './fields.js' */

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

/** @param {Schema} schema @param {(name: string) => void} showTab */
export function designPanel(schema, showTab) {
  const tables = Object.entries(propertiesOf(schema)).filter(([, inner]) => inner['x-setting']);
  const parts = new Map(tables.map(([key, inner]) => [key, [fieldFor(settingsForm, inner, [key])]]));
  const music = MUSIC.map((key) => fieldFor(settingsForm, propertiesOf(schema)[key], [key]));
  parts.set('music', music);
  const first = FIRST.filter((key) => parts.has(key));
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
    notify('Drop a file on a work, a member or the logo in the inspector, or footage or music on the timeline.'),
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
