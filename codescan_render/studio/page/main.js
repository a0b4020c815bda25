// Starts the studio once the server has a film to show, and gives the player each new version of it.

import { bindAddress, bindKeys, transport } from '../../review/player/controls.js';
import { Player } from '../../review/player/player.js';
import { Timeline } from '../../review/player/timeline.js';
import { cameraTool } from './camera.js';
import { chrome, readouts, showTab } from './chrome.js';
import { cutLanes } from './cut_lanes.js';
import { cutPanel } from './cut_panel.js';
import { designPanel } from './design_panel.js';
import { $ } from './dom.js';
import { keyLane } from './key_lane.js';
import { performPanel } from './perform_panel.js';
import { Preview } from './preview.js';
import { renderPanel } from './render_panel.js';
import { loadSchema } from './schema.js';
import { connect, currentFilm, latest, on } from './server.js';
import { Snapping } from './snapping.js';
import { soundLane } from './sound_lane.js';
import { timeLane } from './time_lane.js';
import { titleBoxes } from './title_boxes.js';
import { isTyping } from './typing.js';
import { zoomable } from './zoom.js';

/** @import { Film } from './messages.js' */

chrome();
connect();
/** @type {Film} */
const first = await new Promise((resolve) => {
  on('state', ({ film }) => film && resolve(film));
});
const schema = await loadSchema();

const preview = new Preview(),
  player = new Player(preview, first);
readouts(player, preview);
$('transport').append(transport(player));
bindKeys(player, { screen: $('stage'), enabled: () => !latest.recording && !isTyping() });
// A page or an edited film usually starts blank, so an address with no frame opens in the middle of the first shot.
if (!location.hash && (first.visitor || first.shots.length > 1)) player.seek((first.shots[0]?.end ?? first.count) / 2);
bindAddress(player);

const timeline = new Timeline($('timeline'), player);
timeLane(timeline, player);
const snapping = new Snapping(timeline, player);
cutLanes(timeline, player, snapping);
keyLane(timeline, player, snapping);
soundLane(timeline, player);
zoomable($('timeline'), player);

designPanel(schema, showTab, player, preview);
cutPanel(schema, player);
cameraTool(player, preview);
titleBoxes(player);
performPanel(player, preview);
renderPanel();

function follow() {
  const film = currentFilm();
  if (film.version === player.film.version || latest.recording) return;
  // Another film has other settings, and so another inspector.
  if (film.kind !== first.kind) return location.reload();
  const { fps } = player.film,
    { index } = player;
  player.load(film);
  if (film.fps !== fps) player.seek(Math.round((index / fps) * film.fps));
}
on('state', follow);
on('recording', follow);
addEventListener('resize', () => player.playing || latest.recording || player.pause());
