// Joins the player to the review page.

import { bindAddress, bindKeys, transport } from '../../player/controls.js';
import { $, closestToTarget, find, findAll } from '../../player/elements.js';
import { Player } from '../../player/player.js';
import { markerName, Timeline } from '../../player/timeline.js';
import { seekableAddress, VideoSource } from '../../player/video_source.js';

/** @import { Marker, Shot } from '../../player/player.js' */

/**
 * What `review_page.py` writes into the page. `fps` is a fraction, and `progress` has a value for each of the `frames`.
 * @type {{ fps: [number, number], frames: number[], progress: number[], shots: Shot[], markers: Marker[] }}
 */
const { fps, frames, progress, shots, markers } = JSON.parse($('data').textContent);
const film = { fps: fps[0] / fps[1], count: frames.length, frames, shots, markers };
const video = find('video', HTMLVideoElement),
  strip = find('.strip', HTMLElement);
const lists = ['.strip', 'tbody'].map((list) => findAll(`${list} [data-index]`, HTMLElement));
const source = new VideoSource(video, film, (state) => {
  find('.viewer', HTMLElement).dataset.video = state;
  video.ariaBusy = String(state === 'seeking' || state === 'waiting');
});
const player = new Player(source, film);

function showReadouts() {
  const { index, frame } = player,
    marker = player.film.markers.findLast((each) => each.index <= index);
  $('shot').textContent = player.shot?.name ?? '';
  $('time').textContent = `${(frame / film.fps).toFixed(3)} s`;
  $('frame').textContent = String(frame);
  $('progress').textContent = progress[index].toFixed(4);
  $('beat').textContent = marker ? markerName(marker) : '';
  $('notice').textContent = player.notice;
  for (const items of lists) {
    const current = items.findLast((item) => Number(item.dataset.index) <= index);
    for (const item of items) item.classList.toggle('current', item === current);
  }
  for (const thumbnail of findAll('.current', HTMLElement, strip)) {
    const offset = thumbnail.offsetLeft - strip.scrollLeft;
    if (offset < 0 || offset + thumbnail.offsetWidth > strip.clientWidth)
      strip.scrollLeft += offset - strip.clientWidth / 2;
  }
}

$('transport').replaceWith(transport(player));
new Timeline($('timeline'), player).addLane('progress').append($('track'));
player.addEventListener('change', showReadouts);
showReadouts();
bindKeys(player, { screen: find('.screen', HTMLElement) });
bindAddress(player);

addEventListener('click', (event) => {
  const item = closestToTarget(event, '[data-index]');
  if (!item) return;
  player.seek(Number(item.dataset.index));
  video.scrollIntoView({ block: 'nearest' });
});
video.onclick = () => player.toggle();
video.src = await seekableAddress(video.dataset.src ?? '', (share) => {
  $('downloaded').textContent = share < 1 ? `: ${Math.floor(100 * share)}%` : '';
});
