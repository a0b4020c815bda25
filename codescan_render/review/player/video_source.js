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

  constructor(video, { fps, count }) {
    this.#video = video;
    this.#fps = fps;
    this.#count = count;
    this.#cover.style.cssText = 'position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none';
    video.after(this.#cover);
  }

  async show(index) {
    const request = ++this.#requests, video = this.#video;
    video.pause();
    video.ariaBusy = true;
    await (this.#cover.hidden && !this.#opening ? this.#seek(video, index) : this.#present(index));
    if (request !== this.#requests) return;
    if (this.#opening) this.#paint(this.#cover, video);
    this.#cover.hidden = !this.#opening;
    video.ariaBusy = this.#opening = false;
  }

  async play(range) {
    const { start, end, signal, onFrame } = range;
    this.#video.ariaBusy = this.#opening = false;
    if (end < this.#count) return this.#playCovered(range);
    await this.show(start);
    if (signal.aborted) return;
    onFrame(start);
    await this.#playUntil(range, (index) => { onFrame(Math.min(index, end - 1)); });
  }

  async #playCovered(range) {
    const { start, end, signal, onFrame } = range, video = this.#video;
    this.#requests += 1;
    video.pause();
    if (this.#cover.hidden) this.#paint(this.#cover, video);
    this.#cover.hidden = false;
    this.#parked.src ||= video.src;
    await Promise.all([this.#present(start), this.#seek(this.#parked, end - 1)]);
    let copied = null;
    const step = (index) => {
      if (copied !== null && index < end) {
        this.#paint(this.#cover, this.#copy);
        onFrame(copied);
      }
      if (index >= end - 1) return true;
      this.#paint(this.#copy, video);
      copied = index;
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

  /** Plays the video, and calls `step` with each frame's index until it returns true, or the video ends. */
  #playUntil({ signal }, step) {
    const video = this.#video, listening = new AbortController();
    let callback;
    return new Promise((resolve, reject) => {
      const follow = (_, { mediaTime }) => {
        if (step(Math.round(mediaTime * this.#fps))) resolve(); else callback = video.requestVideoFrameCallback(follow);
      };
      callback = video.requestVideoFrameCallback(follow);
      signal.addEventListener('abort', resolve, { signal: listening.signal });
      video.addEventListener('ended', resolve, { signal: listening.signal });
      video.addEventListener('error', () => reject(video.error), { signal: listening.signal });
      video.play().catch(reject);
    }).finally(() => {
      listening.abort();
      video.cancelVideoFrameCallback(callback);
    });
  }

  /** Seeks, and waits for the frame itself, which may come after the seek ends. One that is there already never comes. */
  async #present(index) {
    const video = this.#video;
    let callback;
    const presented = new Promise((resolve) => {
      const follow = (_, { mediaTime }) => {
        if (Math.round(mediaTime * this.#fps) === index) resolve(); else callback = video.requestVideoFrameCallback(follow);
      };
      callback = video.requestVideoFrameCallback(follow);
    });
    await this.#seek(video, index);
    await Promise.race([presented, sleep(200)]);
    video.cancelVideoFrameCallback(callback);
  }

  #paint(canvas, picture) {
    const { videoWidth: width, videoHeight: height } = this.#video;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (width) canvas.getContext('2d').drawImage(picture, 0, 0);
  }

  /** Seeks to the middle of a frame, which is safe from the rounding of its timestamp. */
  #seek(video, index) {
    const time = (index + 0.5) / this.#fps;
    return new Promise((resolve) => {
      const there = video.readyState >= video.HAVE_CURRENT_DATA && !video.seeking && Math.abs(video.currentTime - time) < 1e-5;
      if (video.error || there) return resolve();
      const listening = new AbortController();
      const done = () => { listening.abort(); resolve(); };
      for (const type of ['seeked', 'error']) video.addEventListener(type, done, { signal: listening.signal });
      video.currentTime = time;
    });
  }
}

function sleep(milliseconds) { return new Promise((resolve) => setTimeout(resolve, milliseconds)); }
