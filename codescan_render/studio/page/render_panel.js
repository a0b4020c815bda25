// Renders any output, with its progress and a way to cancel.

import { $, find, make, makeButton } from './dom.js';
import { ask, latest, notify, on } from './server.js';

/** @param {number} seconds */
const formatDuration = (seconds) => (seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`);

/** Returns an output's row, with its two buttons. @param {string | null} output */
function deliverable(output) {
  const name = output ?? 'main';
  const disabled = latest.render?.state === 'running';
  const buttons = ['Draft', 'Render'].map((label) => {
    const draft = label === 'Draft';
    const properties = { disabled, className: draft ? '' : 'primary', ariaLabel: `${label} ${name}` };
    return makeButton(label, () => ask('render', { output, draft }).catch(notify), properties);
  });
  const about = make('p', {}, make('b', {}, name), make('small', {}, latest.state?.film?.formats[name] ?? ''));
  return make('div', { className: 'deliverable' }, about, ...buttons);
}

export function renderPanel() {
  const list = () => {
    const film = latest.state?.film;
    $('deliverables').replaceChildren(...(film ? [null, ...film.outputs] : []).map(deliverable));
  };
  on('state', list);

  let before = '';
  on('render', ({ state, output, done, total, seconds, files, message }) => {
    if (state !== before) list();
    before = state;
    const running = state === 'running',
      share = total ? done / total : 0;
    const left = done > 10 && done < total ? `, about ${formatDuration((seconds * (1 - share)) / share)} left` : '';
    $('job').hidden = false;
    $('job').dataset.state = state;
    $('job-name').textContent =
      `${{ running: 'Rendering', done: 'Rendered', failed: 'Could not render', cancelled: 'Cancelled' }[state]} ${output ?? 'main'}`;
    $('job-news').textContent = {
      running: total ? `${done} of ${total} frames${left}` : 'Starting…',
      done: `${files?.join(', ')}, in ${formatDuration(seconds)}`,
      failed: message ?? '',
      cancelled: 'No file was changed. The frames that were drawn are kept for the next try.',
    }[state];
    if (total) find('#progress', HTMLProgressElement).value = share;
    else $('progress').removeAttribute('value');
    $('cancel').hidden = $('progress').hidden = !running;
    $('rendered').hidden = state !== 'done';
    find('[aria-controls=render]', HTMLElement).dataset.progress = running ? `${Math.floor(100 * share)}%` : '';
  });
  $('cancel').onclick = () => ask('render/cancel', null).catch(notify);
}
