import { make, makeButton, onScrub } from './elements.js';

/** @import { Marker, Player, Shot } from './player.js' */
/** @typedef {(frames: number, event: PointerEvent) => void} DragListener */

/** @param {Marker} marker */
export const markerName = ({ label, mark }) => (mark ? `mark: ${label}` : label);

/** Shows a player's shots, marks and beats in lanes under its playhead, and scrubs it. More lanes can be added. */
export class Timeline {
  static #MARKER_PX = 14;
  #player;
  #lanes = make('div', { className: 'lanes' });
  #names = make('nav', { className: 'shot-names', ariaLabel: 'Shots' });
  #shots;
  #playhead = make('i', { className: 'playhead' });
  /** @type {(() => void)[]} */
  #drawers = [];

  /** @param {HTMLElement} element @param {Player} player */
  constructor(element, player) {
    this.#player = player;
    element.classList.add('timeline');
    element.append(this.#names, this.#lanes);
    this.#lanes.append(this.#playhead);
    this.#shots = this.addLane('shots', (lane) => this.#drawShots(lane));
    this.addLane('marks', (lane) => this.#drawMarkers(lane, true));
    this.addLane('beats', (lane) => this.#drawMarkers(lane, false));

    onScrub(this.#lanes, (clientX) => player.seek(this.indexAt(clientX)));
    player.addEventListener('change', () => this.#follow());
    player.addEventListener('load', () => this.redraw());
    let width = this.#lanes.clientWidth;
    new ResizeObserver(() => {
      // A redraw changes heights, which an observer's own callback may not do.
      if (width !== this.#lanes.clientWidth) requestAnimationFrame(() => this.redraw());
      width = this.#lanes.clientWidth;
    }).observe(this.#lanes);
    this.#follow();
  }

  /**
   * Adds a lane at the foot, and returns it. `draw(lane)` runs now, and whenever the film or the width changes.
   * @param {string} name @param {(lane: HTMLElement) => void} draw
   */
  addLane(name, draw = () => {}) {
    const lane = make('div', { className: 'lane' });
    lane.dataset.lane = name;
    this.#playhead.before(lane);
    this.#drawers.push(() => draw(lane));
    draw(lane);
    return lane;
  }

  redraw() {
    for (const draw of this.#drawers) draw();
    this.#follow();
  }

  /**
   * Puts a lane's child at an index, or over a range, and returns it. Indices may be fractional.
   * @param {HTMLElement} child @param {number} start @param {number} [end]
   */
  place(child, start, end) {
    /** @param {number} frames */
    const share = (frames) => `${(100 * frames) / this.#player.film.count}%`;
    Object.assign(child.style, { position: 'absolute', left: share(start) });
    if (end !== undefined) child.style.width = share(end - start);
    return child;
  }

  /**
   * Returns the fractional index under a point of the window, which may lie beyond either end.
   * @param {number} clientX
   */
  indexAt(clientX) {
    return (clientX - this.#lanes.getBoundingClientRect().left) / this.#frameWidth;
  }

  /** Returns how many frames a width in px spans. @param {number} width */
  framesIn(width) {
    return width / this.#frameWidth;
  }

  /**
   * Makes a child draggable. `move` and `drop` get the frames moved since the press. A cancelled drag is redrawn.
   * @param {HTMLElement} child @param {{ move?: DragListener, drop?: DragListener }} listeners
   */
  drag(child, { move, drop }) {
    child.onpointerdown = (press) => {
      if (press.button) return;
      press.stopPropagation();
      child.setPointerCapture(press.pointerId);
      /** @param {PointerEvent} event */
      const moved = ({ clientX }) => (clientX - press.clientX) / this.#frameWidth;
      child.onpointermove = (event) => move?.(moved(event), event);
      child.onpointerup = (event) => drop?.(moved(event), event);
      child.onpointercancel = () => this.redraw();
      child.onlostpointercapture = () => {
        child.onpointermove = child.onpointerup = child.onpointercancel = null;
      };
    };
    return child;
  }

  get #frameWidth() {
    return this.#lanes.getBoundingClientRect().width / this.#player.film.count;
  }

  /** @param {HTMLElement} lane */
  #drawShots(lane) {
    const { shots } = this.#player.film;
    /** @param {Shot} shot */
    const button = ({ name, start }) => makeButton(name, () => this.#player.seek(start), { title: name });
    lane.replaceChildren(...shots.map((shot) => this.place(button(shot), shot.start, shot.end)));
    this.#names.replaceChildren(...shots.map(button));
  }

  /**
   * Puts each marker in the first row that has room, so that none covers another.
   * @param {HTMLElement} lane
   * @param {boolean} marks Whether to draw the marks, or else the beats.
   */
  #drawMarkers(lane, marks) {
    const size = Timeline.#MARKER_PX,
      frameWidth = this.#frameWidth;
    /** @type {number[]} */
    const rowEnds = [];
    lane.replaceChildren();
    for (const marker of this.#player.film.markers.filter(({ mark }) => mark === marks)) {
      const x = marker.index * frameWidth;
      const free = rowEnds.findIndex((end) => end <= x);
      const row = free < 0 ? rowEnds.length : free;
      rowEnds[row] = x + size;
      const properties = { className: 'marker', title: markerName(marker), ariaLabel: markerName(marker) };
      const button = makeButton('', () => this.#player.seek(marker.index), properties);
      Object.assign(button.style, { top: `${row * size}px`, width: `${size}px`, height: `${size}px` });
      lane.append(this.place(button, marker.index + 0.5));
    }
    lane.style.height = `${rowEnds.length * size}px`;
  }

  #follow() {
    const { index, shot, film } = this.#player;
    this.place(this.#playhead, index + 0.5);
    for (const list of [this.#names, this.#shots]) {
      for (const [i, each] of film.shots.entries()) list.children[i].classList.toggle('current', each === shot);
    }
  }
}
