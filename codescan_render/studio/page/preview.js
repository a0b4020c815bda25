// The player's source. A still is a quick picture and then a sharp one; playing shows the segments, with the sound.

import { messageOf, sleep } from '../../review/player/player.js';
import { $, clamp, find, paintCanvas } from './dom.js';
import { filesOf, picturesOf, placeIn, segmentAt, segments } from './segments.js';
import { currentFilm, post } from './server.js';

/** @import { CameraKey, PictureMessage } from './messages.js' */
/** @import { PlayRange } from '../../review/player/player.js' */

/** The next picture would have to wait for a sharp one, so a slow machine leaves a longer pause before it. */
const SHARP_AFTER_MS = { least: 150, most: 700 };
/**
 * A sharp picture fits one of these. Each new size costs the renderer a moment, so there are few.
 * @type {[number, number][]}
 */
const SHARP_BOXES = [
  [640, 360],
  [960, 540],
  [1280, 720],
  [1920, 1080],
];
/** After a wait, playing goes on once this many segments are ready, so that it does not stutter. */
const SEGMENTS_AHEAD = 3;
const MOST_DRIFT_SECONDS = 0.08;

// A hidden tab gets no animation frames, and its sound must still stop on time.
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), sleep(50)]);

export class Preview {
  /** A view of the second camera to show in place of the cut's own, or null. @type {CameraKey | null} */
  aim = null;
  audio = new Audio();
  #canvas = find('#picture', HTMLCanvasElement);
  /** @type {PictureMessage | null} */
  #wanted = null;
  #fetching = false;
  #timer = 0;
  #sharpTook = 0;

  /**
   * Draws a picture, and says in the canvas's data what it is.
   * @param {ImageBitmap} picture
   * @param {{ quality: 'quick' | 'sharp' | 'playing' | 'recording', frame?: number, version?: number }} about
   */
  paint(picture, about) {
    paintCanvas(this.#canvas, picture, picture.width, picture.height);
    Object.assign(this.#canvas.dataset, about);
  }

  /** @param {number} frame */
  show(frame) {
    this.release();
    this.#want({ frame, aim: this.aim });
  }

  /** Drops any still that is on its way. */
  release() {
    clearTimeout(this.#timer);
    this.#wanted = null;
  }

  /** @param {PlayRange} range */
  async play({ start, end, signal, onFrame }) {
    const { fps, version } = currentFilm();
    let index = start;
    /** @type {number | null} */
    let zero = null;
    this.release();
    const hush = () => {
      this.audio.pause();
      $('screen').classList.remove('waiting');
    };
    signal.addEventListener('abort', hush);
    try {
      while (index < end && !signal.aborted) {
        const segment = segmentAt(index);
        if (!segment?.key) {
          this.audio.pause();
          zero = null;
          await this.#buffered(index, end, signal);
          continue;
        }
        const pictures = await picturesOf(segment.key),
          following = segmentAt(segment.end < end ? segment.end : start);
        if (following?.key) picturesOf(following.key).catch(() => {});
        if (signal.aborted) break;
        zero ??= await this.#startSound(index / fps);
        while (index < Math.min(segment.end, end) && !signal.aborted) {
          this.paint(pictures[placeIn(segment, index)], { frame: index, version, quality: 'playing' });
          onFrame(index);
          await nextFrame();
          const drift = this.audio.paused ? 0 : performance.now() / 1000 - zero - this.audio.currentTime;
          if (Math.abs(drift) > MOST_DRIFT_SECONDS) zero += drift;
          index = Math.max(index, Math.floor((performance.now() / 1000 - zero) * fps));
        }
        if (!signal.aborted && index < end) post('playhead', { frame: index }).catch(() => {});
      }
    } finally {
      signal.removeEventListener('abort', hush);
      if (!signal.aborted) hush();
    }
  }

  /** Returns the time on the page's clock at which the film would have started. @param {number} seconds */
  async #startSound(seconds) {
    if (currentFilm().sound) {
      this.audio.currentTime = seconds;
      // With no sound device, or a browser that refuses, the picture still plays.
      await Promise.race([this.audio.play().catch(() => {}), sleep(500)]);
    }
    return performance.now() / 1000 - seconds;
  }

  /** @param {number} index @param {number} end @param {AbortSignal} signal */
  async #buffered(index, end, signal) {
    const ready = () => {
      const needed = segments()
        .filter((segment) => segment.end > index && segment.start < end)
        .slice(0, SEGMENTS_AHEAD);
      return needed.length && needed.every(({ key }) => key);
    };
    $('screen').classList.add('waiting');
    await post('playhead', { frame: index });
    while (!signal.aborted && !ready()) await sleep(40);
    if (!signal.aborted) $('screen').classList.remove('waiting');
  }

  /**
   * Only one picture is asked for at a time, and then the latest that is wanted, so a scrub builds no queue.
   * @param {PictureMessage} wanted
   */
  async #want(wanted) {
    this.#wanted = wanted;
    if (this.#fetching) return;
    this.#fetching = true;
    /** @type {PictureMessage | null} */
    let answered = null;
    while (this.#wanted && this.#wanted !== answered) {
      /** @type {PictureMessage} */
      const asked = this.#wanted;
      answered = asked;
      try {
        const started = performance.now(),
          { file, version } = await this.#fetch(asked),
          picture = await createImageBitmap(file);
        if (asked.box) this.#sharpTook = performance.now() - started;
        if (this.#wanted === asked || (this.#wanted && !asked.box)) {
          this.paint(picture, { frame: asked.frame, version, quality: asked.box ? 'sharp' : 'quick' });
        }
        picture.close();
        if (this.#wanted === asked && !asked.box) {
          const pause = clamp(this.#sharpTook, SHARP_AFTER_MS.least, SHARP_AFTER_MS.most);
          this.#timer = setTimeout(() => this.#want({ ...asked, box: this.#sharpBox() }), pause);
        }
      } catch (error) {
        // The last good picture stays. What is wrong with the script is announced by the server.
        if (asked.aim) $('hint').textContent = messageOf(error);
      }
    }
    this.#fetching = false;
  }

  /** @param {PictureMessage} asked */
  async #fetch(asked) {
    const segment = asked.box || asked.aim ? null : segmentAt(asked.frame),
      { version } = currentFilm();
    if (segment?.key) return { file: (await filesOf(segment.key))[placeIn(segment, asked.frame)], version };
    const response = await post('picture', asked);
    return { file: await response.blob(), version: Number(response.headers.get('Film-Version')) };
  }

  #sharpBox() {
    const sides = [this.#canvas.clientWidth, this.#canvas.clientHeight].map((side) => 0.9 * side * devicePixelRatio);
    const box = SHARP_BOXES.find(([long, short]) => long >= Math.max(...sides) && short >= Math.min(...sides));
    return box ?? SHARP_BOXES.at(-1);
  }
}
