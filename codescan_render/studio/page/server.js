// All requests to the studio's server, and the latest value of each topic.

import { messageOf } from '../../review/player/player.js';

/** @import { Change, ChooseMessage, Film, Keys, Routes, State, Topics } from './messages.js' */

const topics = new EventTarget();

/** @type {Partial<Topics>} */
export const latest = {};

/** @type {Film | null} */
let lastFilm = null;

/** Returns the latest film that the server has sent. It outlasts a state that has none, as the picture does. */
export function currentFilm() {
  if (!lastFilm) throw new Error('There is no film yet.');
  return lastFilm;
}

/**
 * Calls `listener` with each change of a topic, and at once with the latest value if there is one.
 * @template {keyof Topics} Topic @param {Topic} topic @param {(value: Topics[Topic]) => unknown} listener
 */
export function on(topic, listener) {
  const deliver = () => {
    const value = latest[topic];
    if (value !== undefined) listener(/** @type {Topics[Topic]} */ (value));
  };
  topics.addEventListener(topic, deliver);
  deliver();
}

/** @template {keyof Topics} Topic @param {Topic} topic @param {Topics[Topic]} value */
export function publish(topic, value) {
  latest[topic] = value;
  topics.dispatchEvent(new Event(topic));
}

/** Shows a sentence, or an error's message, over the picture for a while. @param {unknown} notice */
export const notify = (notice) => publish('notice', messageOf(notice));

/** Takes the state from an answer or an event, whichever brings it first. @param {State} state */
function accept(state) {
  if (latest.state && state.serial <= latest.state.serial) return;
  lastFilm = state.film ?? lastFilm;
  publish('state', state);
}

export function connect() {
  const events = new EventSource('events');
  events.addEventListener('state', ({ data }) => accept(JSON.parse(data)));
  for (const topic of /** @type {const} */ (['segments', 'render', 'notice'])) {
    events.addEventListener(topic, ({ data }) => publish(topic, JSON.parse(data)));
  }
  events.onopen = () => publish('connected', true);
  events.onerror = () => publish('connected', false);
}

/** Posts a body and returns the response. A refusal is thrown. @param {string} path @param {BodyInit} body */
async function send(path, body) {
  const response = await fetch(path, { method: 'POST', body }).catch(() => {
    throw new Error('The studio does not answer.');
  });
  if (response.ok) return response;
  /** @type {{ error: string }} */
  const refusal = await response.json().catch(() => ({ error: 'The studio failed. Its terminal says why.' }));
  throw new Error(refusal.error);
}

/**
 * Posts a message and returns the response.
 * @template {keyof Routes} Path @param {Path} path @param {Routes[Path][0]} message
 */
export const post = (path, message) => send(path, JSON.stringify(message));

/**
 * Posts a message and returns the JSON of the answer.
 * @template {keyof Routes} Path @param {Path} path @param {Routes[Path][0]} message @returns {Promise<Routes[Path][1]>}
 */
export const ask = async (path, message) => (await post(path, message)).json();

let queue = Promise.resolve();
/** The last edit in the queue, until it is sent. @type {{ change: Change, saved: Promise<void> } | null} */
let unsent = null;

/** Runs a request that answers with the state, once those before it are done. @param {() => Promise<Response>} request */
function inTurn(request) {
  const done = queue.then(async () => accept(await (await request()).json()));
  queue = done.catch(() => {});
  return done;
}

/** Shows another output or take. @param {Partial<ChooseMessage>} choice */
export function choose(choice) {
  unsent = null;
  const request = () => {
    const { output, take, uncut } = currentFilm();
    return post('choose', { output, take, uncut, ...choice });
  };
  return inTurn(request).catch(notify);
}

/** Undoes a step, or redoes one. @param {boolean} back */
export function stepHistory(back) {
  unsent = null;
  return inTurn(() => post('history', { back })).catch(notify);
}

/**
 * Changes the script, and resolves once that is saved. While one edit of a gesture waits its turn, the next of that
 * gesture takes its place. A `file` is saved in the project, and becomes the edit's value.
 * @param {Change} change @param {File} [file] @returns {Promise<void>}
 */
export function edit(change, file) {
  if (change.gesture && unsent?.change.gesture === change.gesture) {
    unsent.change = change;
    return unsent.saved;
  }
  const seen = currentFilm().version;
  const saved = inTurn(() => {
    if (unsent === turn) unsent = null;
    const message = { ...turn.change, seen };
    const query = file && new URLSearchParams({ name: file.name, edit: JSON.stringify(message) });
    return file ? send(`drop?${query}`, file) : post('edit', message);
  });
  const turn = { change, saved };
  unsent = turn;
  return saved;
}

/**
 * Returns the value that a field was given while the script was broken, and that is yet to be saved.
 * @param {string} action @param {Keys} keys @param {number} [index]
 */
export const waitingValue = (action, keys, index) =>
  latest.state?.waiting.find((one) => one.action === action && one.index === index && `${one.keys}` === `${keys}`)
    ?.value;
