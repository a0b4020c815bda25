// A box in which to find one of many names.

import { make } from './dom.js';

const MOST_SUGGESTIONS = 100;

/**
 * A name matches if it has every word. Only the first that match are put in the page, so there may be many thousands.
 * @param {{ ariaLabel: string, placeholder: string }} properties
 * @param {string} refusal What it says of a text that is none of the names.
 * @param {() => string[]} names @param {(name: string) => void} take
 */
export function finder(properties, refusal, names, take) {
  const suggestions = make('datalist', { id: crypto.randomUUID() }),
    input = make('input', { spellcheck: false, ...properties });
  input.setAttribute('list', suggestions.id);
  const matches = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    return names().filter((name) => words.every((word) => name.toLowerCase().includes(word)));
  };
  input.onfocus = input.oninput = () => {
    input.setCustomValidity('');
    const first = matches().slice(0, MOST_SUGGESTIONS);
    suggestions.replaceChildren(...first.map((name) => make('option', { value: name })));
  };
  input.onchange = () => {
    if (!input.value) return;
    const found = matches(),
      name = found.length === 1 ? found[0] : [input.value, input.value.trim()].find((text) => found.includes(text));
    input.setCustomValidity(name !== undefined ? '' : found.length ? 'Several match. Choose one.' : refusal);
    if (name === undefined) return void input.reportValidity();
    input.value = '';
    take(name);
  };
  return make('div', {}, input, suggestions);
}
