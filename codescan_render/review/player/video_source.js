import { listen, make, paintCanvas } from './elements.js';
import { sleep } from './player.js';

/** @import { PlayableFilm, PlayRange } from './player.js' */

/**
 * What a video shows: the playhead's frame if `ready`, and also if `waiting` for the next ones; another frame or none
 * while `seeking`; and if `lost`, none that can be trusted.
 * @typedef {'ready' | 'waiting' | 'seeking' | 'lost'} VideoState
 */

/**
 * Returns an address of the video at which a browser can seek to any frame.
 *
 * Seeking needs Range requests. A server that has none answers one with the whole file, which then serves as a copy.
 * @param {string} address @param {(share: number) => void} onProgress Follows the download, if there is one.
 */
export async function seekableAddress(address, onProgress) {
  if (location.protocol === 'file:') return address;
  try {
    // A cache would answer for the server, with a range or with an earlier render.
    const { status, headers, body } = await fetch(address, { headers: { Range: 'bytes=0-1' }, cache: 'no-store' });
    if (status !== 200 || !body) return address;
    const length = Number(headers.get('Content-Length'));
    let received = 0;
    const counter = new TransformStream({
      transform(chunk, stream) {
        received += chunk.length;
        if (length) onProgress(received / length);
        stream.enqueue(chunk);
      },
    });
    return URL.createObjectURL(await new Response(body.pipeThrough(counter), { headers }).blob());
  } catch {
    return address;
  }
}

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
  #cover = make('canvas', {});
  #copy = make('canvas', {});
  #parked = make('video', { muted: true, preload: 'auto' });
  #requests = 0;
  #opening = true;
  /** @type {VideoState} */
  #state = 'seeking';
  #onState;

  /**
   * @param {HTMLVideoElement} video It may be given its `src` later.
   * @param {PlayableFilm} film @param {(state: VideoState) => void} onState
   */
  constructor(video, { fps, count }, onState) {
    this.#video = video;
    this.#fps = fps;
    this.#count = count;
    this.#onState = onState;
    this.#cover.style.cssText =
      'position: absolute; inset: 0; width: 100%; height: 100%; background: #000; pointer-events: none';
    video.after(this.#cover);
    listen(video, { error: () => this.#report('lost') });
  }

  /** @param {number} index */
  async show(index) {
    const request = ++this.#requests,
      video = this.#video;
    video.pause();
    this.#report('seeking');
    await (this.#cover.hidden ? this.#seek(video, index) : this.#present(index));
    if (request !== this.#requests) return;
    if (!this.#isAt(video, index)) return this.#report('lost');
    if (this.#opening) this.#paint(this.#cover, video);
    this.#cover.hidden = !this.#opening;
    this.#opening = false;
    this.#report('ready');
  }

  /** @param {PlayRange} range */
  async play(range) {
    const { start, end, signal, onFrame } = range;
    this.#opening = false;
    if (end < this.#count) return this.#playCovered(range);
    await this.show(start);
    if (signal.aborted) return;
    this.#requireAt(this.#video, start);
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
    this.#wait();
    await this.#opened(video);
    if (signal.aborted) return;
    this.#parked.src ||= video.src;
    await Promise.all([this.#present(start), this.#seek(this.#parked, end - 1)]);
    if (signal.aborted) return;
    this.#requireAt(video, start);
    this.#requireAt(this.#parked, end - 1);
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
    if (start < end - 1) {
      // The frame that the seek found is not reported again, so it is the first copy.
      step(start);
      await this.#playUntil(range, step);
      if (!signal.aborted) video.pause();
      await sleep(1000 / this.#fps);
    }
    if (signal.aborted) return;
    this.#paint(this.#cover, this.#parked);
    onFrame(end - 1);
    this.#report('ready');
    await sleep(1000 / this.#fps);
  }

  /**
   * Plays the video, and calls `step` with each frame's index until it returns true, or the video ends.
   * @param {PlayRange} range @param {(index: number) => unknown} step
   */
  #playUntil({ signal }, step) {
    const video = this.#video;
    return until((resolve, reject, listening) => {
      // Firefox may stall with no `waiting` event, so a stall is known by a frame's being late.
      const expectFrame = () => setTimeout(() => listening.aborted || this.#wait(), 2000 / this.#fps);
      let overdue = expectFrame();
      this.#onFrames((index) => {
        clearTimeout(overdue);
        overdue = expectFrame();
        if (step(index)) resolve();
        this.#report('ready');
      }, listening);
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
    await this.#opened(video);
    const time = (index + 0.5) / this.#fps;
    if (video.error) return;
    if (Math.abs(video.currentTime - time) >= 1e-5) video.currentTime = time;
    // The event may be that of an earlier seek.
    while (video.seeking && !video.error) await nextEvent(video, 'seeked');
  }

  /** Waits until a video knows its length, or has failed. @param {HTMLVideoElement} video */
  async #opened(video) {
    if (video.readyState === video.HAVE_NOTHING && !video.error) await nextEvent(video, 'loadedmetadata');
  }

  /**
   * Returns whether a video is at a frame. A browser that cannot reach one goes to another, and reports no error.
   * @param {HTMLVideoElement} video @param {number} index
   */
  #isAt(video, index) {
    return !video.error && Math.floor(video.currentTime * this.#fps) === index;
  }

  /** @param {HTMLVideoElement} video @param {number} index */
  #requireAt(video, index) {
    if (!this.#isAt(video, index)) throw new Error(video.error?.message || 'the browser cannot reach its frames.');
  }

  #wait() {
    if (this.#state === 'ready') this.#report('waiting');
  }

  /** @param {VideoState} state */
  #report(state) {
    this.#state = state;
    this.#onState(state);
  }
}

/** Waits for a video's next event of a type, or its error. @param {HTMLVideoElement} video @param {string} type */
const nextEvent = (video, type) =>
  until((resolve, _, listening) => listen(video, { [type]: resolve, error: resolve }, listening));

/**
 * Makes a promise as `new Promise` does. `start` also gets a signal, which aborts once the promise has settled.
 * @param {(resolve: (value?: unknown) => void, reject: (error: Error) => void, listening: AbortSignal) => void} start
 */
function until(start) {
  const listening = new AbortController();
  return new Promise((resolve, reject) => start(resolve, reject, listening.signal)).finally(() => listening.abort());
}
