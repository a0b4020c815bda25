// The inspector: every setting of the film, searchable, with the brand's own first.

import { $, acceptDrops, find, findAll, make, makeButton, onShortcut } from './dom.js';
import { fieldFor, propertiesOf, section, title, valueAt } from './fields.js';
import { currentFilm, edit, notify, on } from './server.js';

/** @import { Schema } from './messages.js' */
/** @import { Form } from './fields.js' */

const FIRST = ['words', 'palette', 'works', 'team', 'notes', 'theme', 'music'];
const MUSIC = ['audio', 'audio_in', 'audio_fade', 'bpm', 'first_beat', 'beats_per_bar'];
/** @type {Record<string, string>} */
const NAMES = { crt: 'CRT', theme: 'Theme and logo' };

const searchBox = find('#search', HTMLInputElement);
const thisOutput = find('#this-output', HTMLInputElement);
const topGroups = () => findAll('#settings > details', HTMLDetailsElement);

/** A palette needs both of its colours, so the first to be chosen comes with the film's own for the other. */
function firstPalette() {
  /** @param {string} dotted */
  const setting = (dotted) => valueAt(currentFilm().values, dotted.split('.'));
  return {
    background: setting('fog.colour') ?? setting('post.navy'),
    accent: setting('theme.accent') ?? setting('headline.name_colour'),
  };
}

/** @type {Form} */
export const settingsForm = {
  read: (keys) =>
    valueAt(currentFilm().values, keys) ??
    (keys[0] === 'palette' ? valueAt({ palette: firstPalette() }, keys) : undefined),
  isOwn: (keys) => currentFilm().own.includes(keys.join('.')),
  save(keys, value, gesture) {
    const change = { action: /** @type {const} */ ('set'), keys, gesture, this_output: thisOutput.checked };
    if (value instanceof File) return edit(change, value);
    if (keys[0] !== 'palette') return edit({ ...change, value });
    if (!currentFilm().values.palette)
      return edit({ ...change, keys: ['palette'], value: { ...firstPalette(), [keys[1]]: value } });
    return edit(value === null && keys[1] in firstPalette() ? { ...change, keys: ['palette'] } : { ...change, value });
  },
  resize: (keys, action) => edit({ action, keys, this_output: thisOutput.checked }).catch(notify),
};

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

  on('state', () => {
    for (const part of [...parts.values()].flat()) part.update();
    for (const group of topGroups())
      find('.changed', HTMLElement, group).hidden = !group.querySelector('.reset:not([hidden])');
    $('scope').hidden = !currentFilm().output;
    find('#scope span', HTMLElement).textContent = `Change only ${currentFilm().output}`;
    if (searchBox.value) search();
  });
  searchBox.oninput = search;
  onShortcut((event) => {
    if (event.key !== '/') return;
    event.preventDefault();
    showTab('design');
    searchBox.select();
  });
  acceptDrops(document.body, () =>
    notify('Drop a file on a work, a member or the logo in the inspector, or music on the timeline.'),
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
  for (const group of groups) {
    group.hidden = Boolean(words.length) && !group.querySelector('.field:not([hidden])');
    if (group instanceof HTMLDetailsElement) group.open = Boolean(words.length) || opened.includes(group);
  }
  $('settings').classList.toggle('searching', Boolean(words.length));
  $('no-match').hidden = groups.some(({ hidden }) => !hidden);
  if (!words.length) opened = null;
}
