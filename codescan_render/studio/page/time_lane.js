// The ruler, whose foot shows which segments are ready to play.

import { formatTime, make } from './dom.js';
import { segments } from './segments.js';
import { on } from './server.js';

/** @import { StudioPlayer } from './messages.js' */
/** @import { Timeline } from '../../review/player/timeline.js' */

const INTERVALS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200];
const LABEL_PX = 64;

/** @param {Timeline} timeline @param {StudioPlayer} player */
export function timeLane(timeline, player) {
  const labels = make('div', {}),
    ready = make('div', { id: 'ready', role: 'img' });
  const drawReady = () => {
    const all = segments(),
      done = all.filter(({ key }) => key);
    ready.replaceChildren(...done.map(({ start, end }) => timeline.place(make('i', {}), start, end)));
    ready.title = ready.ariaLabel = `${done.length} of ${all.length} segments are ready to play`;
  };
  timeline.addLane('time', (lane) => {
    const { fps, count } = player.film,
      seconds = count / fps,
      perSecond = lane.clientWidth / seconds;
    const interval = INTERVALS.find((each) => each * perSecond >= LABEL_PX) ?? seconds;
    labels.replaceChildren();
    for (let step = 0; step < seconds / interval - 0.6; step += 1) {
      const label = formatTime(step * interval).replace(interval < 1 ? /0$/ : /\.00$/, '');
      labels.append(timeline.place(make('span', {}, label), step * interval * fps));
    }
    lane.replaceChildren(labels, ready);
    drawReady();
  });
  on('segments', drawReady);
}
