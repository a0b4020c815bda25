import { listen, make, paintCanvas } from './elements.js';
import { sleep } from './player.js';

/** @import { PlayableFilm, PlayRange } from './player.js' */

/**
 * Shows a Player's frames from a video element, whose parent must be positioned and of the video's size.
 *
 * A video cannot be told to stop on a frame: it runs on until a script pauses it, which is late. So a range that ends
 * before the video does is played under a canvas. Each frame is copied, and reaches the canvas only once the video has
 * reported a later one that is still in the range. The range's last frame comes from a second video, parked on it.
 *
 * The frame that the page opens on is shown on that canvas too. A busy Chromium goes on showing a video's first frame
 * if it is sought as it loads, though a copy of the video is right.
 */
export class VideoSource {
  #video;
  #fps;
  #count;
  #cover = make('canvas', { hidden: true });
  #copy = make('canvas', {});
  #parked = make('video', { muted: true, preload: 'auto' });
  #requests = 0;
  #opening = true;

  /** @param {HTMLVideoElement} video @param {PlayableFilm} film */
  constructor(video, { fps, count }) {
    this.#video = video;
    this.#fps = fps;
    this.#count = count;
    this.#cover.style.cssText = 'position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none';
    video.after(this.#cover);
  }

  /** @param {number} index */
  async show(index) {
    const request = ++this.#requests,
      video = this.#video;
    video.pause();
    video.ariaBusy = 'true';
    await (this.#cover.hidden && !this.#opening ? this.#seek(video, index) : this.#present(index));
    if (request !== this.#requests) return;
    if (this.#opening) this.#paint(this.#cover, video);
    this.#cover.hidden = !this.#opening;
    video.ariaBusy = 'false';
    this.#opening = false;
  }

  /** @param {PlayRange} range */
  async play(range) {
    const { start, end, signal, onFrame } = range;
    this.#video.ariaBusy = 'false';
    this.#opening = false;
    if (end < this.#count) return this.#playCovered(range);
    await this.show(start);
    if (signal.aborted) return;
    onFrame(start);
    await this.#playUntil(range, (index) => onFrame(Math.min(index, end - 1)));
  }

  /** @param {PlayRange} range */
  async #playCovered(range) {
    const { start, end, signal, onFrame } = range,
      video = this.#video;
    this.#requests += 1;
    video.pause();
    if (this.#cover.hidden) this.#paint(this.#cover, video);
    this.#cover.hidden = false;
    this.#parked.src ||= video.src;
    await Promise.all([this.#present(start), this.#seek(this.#parked, end - 1)]);
    /** @type {number | null} */
    let copied = null;
    /** @param {number} index */
    const step = (index) => {
      if (copied !== null && index < end) {
        this.#paint(this.#cover, this.#copy);
        onFrame(copied);
      }
      if (index >= end - 1) return true;
      this.#paint(this.#copy, video);
      copied = index;
      return false;
    };
    if (!signal.aborted && start < end - 1) {
      // The frame that the seek found is not reported again, so it is the first copy.
      step(start);
      await this.#playUntil(range, step);
      if (!signal.aborted) video.pause();
      await sleep(1000 / this.#fps);
    }
    if (signal.aborted) return;
    this.#paint(this.#cover, this.#parked);
    onFrame(end - 1);
    await sleep(1000 / this.#fps);
  }

  /**
   * Plays the video, and calls `step` with each frame's index until it returns true, or the video ends.
   * @param {PlayRange} range @param {(index: number) => unknown} step
   */
  #playUntil({ signal }, step) {
    const video = this.#video;
    return until((resolve, reject, listening) => {
      this.#onFrames((index) => step(index) && resolve(), listening);
      listen(signal, { abort: resolve }, listening);
      listen(video, { ended: resolve, error: () => reject(new Error(video.error?.message)) }, listening);
      video.play().catch(reject);
    });
  }

  /**
   * Calls `shown` with the index of each frame that the video presents, until `signal` aborts.
   * @param {(index: number) => unknown} shown @param {AbortSignal} signal
   */
  #onFrames(shown, signal) {
    this.#video.requestVideoFrameCallback((_, { mediaTime }) => {
      if (signal.aborted) return;
      shown(Math.round(mediaTime * this.#fps));
      this.#onFrames(shown, signal);
    });
  }

  /**
   * Seeks, and waits for the frame itself, which may come after the seek ends. One that is there already never comes.
   * @param {number} index
   */
  #present(index) {
    return until(async (resolve, _, listening) => {
      const presented = new Promise((found) => this.#onFrames((shown) => shown === index && found(null), listening));
      await this.#seek(this.#video, index);
      Promise.race([presented, sleep(200)]).then(resolve);
    });
  }

  /** @param {HTMLCanvasElement} canvas @param {CanvasImageSource} picture */
  #paint(canvas, picture) {
    paintCanvas(canvas, picture, this.#video.videoWidth, this.#video.videoHeight);
  }

  /**
   * Seeks to the middle of a frame, which is safe from the rounding of its timestamp.
   * @param {HTMLVideoElement} video @param {number} index
   */
  async #seek(video, index) {
    const time = (index + 0.5) / this.#fps;
    const settled = video.readyState >= video.HAVE_CURRENT_DATA && !video.seeking;
    if (video.error || (settled && Math.abs(video.currentTime - time) < 1e-5)) return;
    video.currentTime = time;
    await until((resolve, _, listening) => listen(video, { seeked: resolve, error: resolve }, listening));
  }
}

/**
 * Makes a promise as `new Promise` does. `start` also gets a signal, which aborts once the promise has settled.
 * @param {(resolve: (value?: unknown) => void, reject: (error: Error) => void, listening: AbortSignal) => void} start
 */
function until(start) {
  const listening = new AbortController();
  return new Promise((resolve, reject) => start(resolve, reject, listening.signal)).finally(() => listening.abort());
}
