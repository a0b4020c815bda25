// An index counts the playable frames from 0, and a range of them leaves out its `end`.

/** @typedef {{ name: string, start: number, end: number }} Shot */
/** @typedef {{ index: number, label: string, mark: boolean }} Marker A mark, or else the start of a beat. */
/** @typedef {{ start: number, end: number, signal: AbortSignal, onFrame: (index: number) => void }} PlayRange */

/**
 * @typedef {object} PlayableFilm
 * @property {number} fps
 * @property {number} count The number of playable frames.
 * @property {number[]} [frames] Each index's frame number in the whole film, if only a part is playable.
 * @property {Shot[]} shots
 * @property {Marker[]} markers
 */

/**
 * Puts a player's frames on screen.
 * @typedef {object} FrameSource
 * @property {(index: number) => unknown} show Shows one frame.
 * @property {(range: PlayRange) => Promise<void>} play Plays a range and nothing beyond it, and calls `onFrame` for each
 *   frame that it shows. It resolves at the end, or when `signal` aborts.
 */

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Holds the playhead, and whether it plays and loops. It fires `change` when one of those changes, and `load` when
 * the film is replaced.
 * @template {PlayableFilm} [Film=PlayableFilm]
 */
export class Player extends EventTarget {
  index = 0;
  /** The shot that repeats, or null. @type {Shot | null} */
  looped = null;
  /** A sentence for the viewer, which lasts until the next seek or play. */
  notice = '';
  #source;
  /** @type {AbortController | null} */
  #playback = null;

  /** @param {FrameSource} source @param {Film} film */
  constructor(source, film) {
    super();
    this.#source = source;
    this.film = film;
    this.load(film);
  }

  get playing() {
    return Boolean(this.#playback);
  }
  get last() {
    return this.film.count - 1;
  }
  get frame() {
    return this.frameAt(this.index);
  }
  get shot() {
    return this.film.shots.find(({ start, end }) => start <= this.index && this.index < end);
  }

  /** @param {number} index */
  frameAt(index) {
    return this.film.frames?.[index] ?? index;
  }

  /**
   * Replaces the film, and keeps the playhead, the loop and playback as far as the new one allows.
   * @param {Film} film
   */
  load(film) {
    const { playing } = this;
    this.film = { ...film, markers: film.markers.toSorted((a, b) => a.index - b.index) };
    this.#moveTo(this.index);
    this.dispatchEvent(new Event('load'));
    if (playing) this.#run();
    else this.pause();
  }

  /** Pauses on the nearest frame that exists. A loop moves to that frame's shot. @param {number} index */
  seek(index, notice = '') {
    this.#stop();
    this.#moveTo(index);
    this.notice = notice;
    this.#source.show(this.index);
    this.#changed();
  }

  pause() {
    this.seek(this.index);
  }

  play() {
    if (this.index === this.last && !this.looped) this.index = 0;
    this.#run();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  toggleLoop() {
    this.looped = this.looped ? null : this.#loopRange();
    if (this.playing) this.#run();
    else this.#changed();
  }

  async #run() {
    this.#stop();
    this.#playback = new AbortController();
    const { signal } = this.#playback;
    /** @param {number} index */
    const onFrame = (index) => {
      if (signal.aborted) return;
      this.index = index;
      this.#changed();
    };
    this.notice = '';
    this.#changed();
    try {
      for (let start = this.index; ; start = this.looped.start) {
        await this.#source.play({ start, end: this.looped?.end ?? this.film.count, signal, onFrame });
        if (signal.aborted) return;
        if (!this.looped) return this.seek(this.last);
      }
    } catch (error) {
      if (!signal.aborted) this.seek(this.index, `The film cannot be played: ${messageOf(error)}`);
    }
  }

  #stop() {
    this.#playback?.abort();
    this.#playback = null;
  }

  /** @param {number} index */
  #moveTo(index) {
    this.index = Math.max(0, Math.min(this.last, Math.floor(index)));
    if (this.looped) this.looped = this.#loopRange();
  }

  #loopRange() {
    return this.shot ?? { name: '', start: 0, end: this.film.count };
  }

  #changed() {
    this.dispatchEvent(new Event('change'));
  }
}
