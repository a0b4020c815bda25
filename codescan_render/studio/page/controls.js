// One input for each kind of value in a script.

import { make, row } from './dom.js';

/** @import { Schema, Value } from './messages.js' */

/**
 * Saves a value, or with null takes it out of the script. Changes that share a `gesture` are one step to undo.
 * @typedef {(value: Value | File, gesture?: string) => unknown} Save
 */
/** @typedef {{ element: HTMLElement, show: (value?: Value) => void, compact?: boolean }} Control */
/** @typedef {(schema: Schema, label: string, save: Save) => Control} MakeControl */

/**
 * Saves each keystroke or move of an input. Those from the first until it is let go are one gesture.
 * @template {HTMLInputElement | HTMLTextAreaElement} Input
 * @param {Input} input
 * @param {Save} save
 * @param {(text: string) => Value} read
 */
function savedOnInput(input, save, read) {
  let gesture = '';
  input.oninput = () => {
    gesture ||= crypto.randomUUID();
    save(read(input.value), gesture);
  };
  input.onchange = input.onblur = () => (gesture = '');
  // What the user is in the middle of is never replaced by an older value that the server sends back.
  /** @type {Control['show']} */
  const show = (value) => {
    if (!gesture) input.value = String(value ?? '');
  };
  return { element: input, show };
}

/**
 * Returns an input that saves when Enter is pressed or it is left, since half a value would be refused.
 * @param {Partial<HTMLInputElement>} properties
 * @param {(value: Value) => unknown} save
 * @param {(text: string) => Value} read
 */
function savedOnChange(properties, save, read) {
  const input = make('input', { spellcheck: false, ...properties });
  let dirty = false;
  input.oninput =
    input.onblur =
    input.onchange =
      (/** @type {Event} */ { type }) => {
        dirty = type === 'input';
        if (type === 'change') save(input.value.trim() === '' ? null : read(input.value));
      };
  /** @type {Control['show']} */
  const show = (value) => {
    if (!dirty) input.value = String(value ?? '');
  };
  return { element: input, show };
}

/** Reads a number as one, and anything else, such as "2 bars", as text. @param {string} text */
const parsed = (text) => (/^-?\d*[.,]?\d+(e-?\d+)?$/.test(text.trim()) ? Number(text.replace(',', '.')) : text.trim());

/** @param {string} text */
const linesOf = (text) => text.split('\n').filter((line) => line.trim());
/** @param {Value} [value] */
const rounded = (value) => (typeof value === 'number' ? Number(value.toPrecision(6)) : value);

/** @type {MakeControl} */
export const text = (_, label, save) => savedOnInput(make('textarea', { rows: 1, ariaLabel: label }), save, String);

/** A number, or a few words such as a time or a name. @type {MakeControl} */
export const word = (schema, label, save) => {
  const placeholder = String(schema.placeholder ?? schema.default ?? schema.examples?.[0] ?? '');
  return savedOnChange({ ariaLabel: label, placeholder }, save, parsed);
};

/** @type {MakeControl} */
export const number = (schema, label, save) => {
  const box = savedOnChange(
    { ariaLabel: label, className: 'number', inputMode: 'decimal', placeholder: 'auto' },
    save,
    parsed,
  );
  const slider = savedOnInput(make('input', { type: 'range', ariaLabel: `${label} slider` }), save, (value) => {
    box.element.value = value;
    return Number(value);
  });
  /** @type {Control['show']} */
  const show = (value) => {
    // A number with no limit, or one far away, slides over a few times its usual size, and an angle all round.
    const isAngle = schema.description?.startsWith('The degrees') && Number(schema.maximum) > 360;
    const usual = isAngle ? 90 : Math.abs(Number(schema.default || value || 1)),
      reach = Math.max(4 * usual, Math.abs(Number(value ?? 0)));
    const least = schema.minimum ?? schema.exclusiveMinimum ?? -reach;
    const most = schema.maximum ?? schema.exclusiveMaximum ?? Infinity;
    if (document.activeElement !== slider.element) {
      const [min, max] = [least >= -10 * reach ? least : -reach, most <= 10 * reach ? most : reach];
      const step = schema.type === 'integer' ? 1 : 10 ** Math.floor(Math.log10((max - min) / 100));
      slider.element.step = String(step);
      slider.element.min = String(min === schema.exclusiveMinimum ? min + step : min);
      slider.element.max = String(max === schema.exclusiveMaximum ? max - step : max);
    }
    slider.show(value ?? schema.default ?? slider.element.min);
    box.show(rounded(value ?? schema.default));
  };
  return { element: row(slider.element, box.element), show };
};

/** A share from 0 to 1, for which a switch stands at either end. @type {MakeControl} */
export const share = (schema, label, save) => {
  const [on, part] = [toggle(schema, `${label} switch`, save), number(schema, label, save)];
  /** @type {Control['show']} */
  const show = (value) => {
    on.show(value);
    part.show(typeof value === 'boolean' ? Number(value) : value);
  };
  return { element: row(on.element, part.element), show };
};

/** @type {MakeControl} */
export const colour = (schema, label, save) => {
  const hex = savedOnChange({ ariaLabel: label, className: 'number', placeholder: 'auto' }, save, (given) =>
    given.trim().replace(/^(?=[\da-f]+$)/i, '#'),
  );
  const picker = savedOnInput(make('input', { type: 'color', ariaLabel: `${label} picker` }), save, (value) => {
    hex.element.value = value;
    return value;
  });
  /** @type {Control['show']} */
  const show = (value = schema.default) => {
    picker.show(String(value ?? '#000000').replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3'));
    picker.element.classList.toggle('unset', !value);
    hex.show(value);
  };
  return { element: row(picker.element, hex.element), show, compact: true };
};

/** @type {MakeControl} */
export const toggle = (schema, label, save) => {
  const input = make('input', { type: 'checkbox', ariaLabel: label });
  input.onchange = () => save(input.checked);
  return { element: input, show: (value) => (input.checked = Boolean(value ?? schema.default)), compact: true };
};

/** One of a few values. If none of them is the default, "auto" takes the key out. @type {MakeControl} */
export const choice = (schema, label, save) => {
  /** @type {Value[]} */
  let values = [];
  const select = make('select', { ariaLabel: label });
  select.onchange = () => save(values[select.selectedIndex]);
  /** @type {Control['show']} */
  const show = (given) => {
    const value = given ?? schema.default ?? null,
      offered = schema.enum?.filter((one) => one !== 'center') ?? schema.examples ?? [true, false];
    values = [...new Set([...(schema.default === undefined ? [null] : []), ...offered, value])];
    const names = values.map((one) => (typeof one === 'boolean' ? ['no', 'yes'][Number(one)] : String(one ?? 'auto')));
    if (select.length !== names.length || names.some((name, at) => select.options[at].textContent !== name))
      select.replaceChildren(...names.map((name, at) => new Option(name, values[at] === null ? '' : name)));
    select.selectedIndex = values.indexOf(value);
  };
  return { element: select, show, compact: true };
};

/** A few values side by side, such as a position. @type {MakeControl} */
export const vector = (schema, label, save) => {
  /** @type {Value[]} */
  let values = [];
  const read = !Array.isArray(schema.items) && schema.items?.type === 'string' ? String : parsed;
  const boxes = Array.from({ length: schema.maxItems ?? 0 }, (_, place) => {
    /** @param {Value} value */
    const saveItem = (value) => {
      values = values.with(place, value ?? read(''));
      save(values);
    };
    return savedOnChange({ ariaLabel: `${label} ${place + 1}` }, saveItem, read);
  });
  /** @type {Control['show']} */
  const show = (given) => {
    const list = given ?? schema.default;
    values = Array.isArray(list) ? list : boxes.map(() => 0);
    for (const [place, box] of boxes.entries()) box.show(Array.isArray(list) ? rounded(values[place]) : undefined);
  };
  return { element: row(...boxes.map(({ element }) => element)), show };
};

/** A list of texts, one to a line. @type {MakeControl} */
export const lines = (_, label, save) => {
  const input = make('textarea', { rows: 1, ariaLabel: label, placeholder: 'One to a line' });
  const { show } = savedOnInput(input, save, linesOf);
  return { element: input, show: (value) => show(Array.isArray(value) ? value.join('\n') : value) };
};

/** Numbers by name, one to a line, such as a font's axes. @type {MakeControl} */
export const named = (_, label, save) => {
  const input = make('textarea', { rows: 1, ariaLabel: label, placeholder: 'A name and a number, one to a line' });
  /** @param {string} line */
  const entry = (line) => {
    const [name, ...rest] = line.trim().split(/[\s=:]+/);
    return [name, parsed(rest.join(' '))];
  };
  const { show } = savedOnInput(input, save, (value) => Object.fromEntries(linesOf(value).map(entry)));
  /** @type {Control['show']} */
  const showTable = (value) =>
    show(
      Object.entries(value ?? {})
        .reduce((all, pair) => `${all}\n${pair.join(' ')}`, '')
        .trim(),
    );
  return { element: input, show: showTable };
};

/** A file's name, which opens a chooser. `save` is given the File. @type {MakeControl} */
export const file = (schema, label, save) => {
  const chooser = make('input', { type: 'file', hidden: true, ariaLabel: label });
  chooser.onchange = () => {
    if (chooser.files?.[0]) save(chooser.files[0]);
    chooser.value = '';
  };
  const button = make('button', { className: 'file', onclick: () => chooser.click() });
  /** @type {Control['show']} */
  const show = (value) => {
    const path = value && typeof value === 'object' && !Array.isArray(value) ? (value.file ?? value.setting) : value;
    button.textContent =
      typeof path === 'string'
        ? path.slice(path.lastIndexOf('/') + 1)
        : (schema.placeholder ?? 'Drop a file, or choose one');
    button.classList.toggle('unset', !path);
  };
  return { element: row(button, chooser), show };
};
