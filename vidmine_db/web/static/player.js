// Shows a video as it is, converted piece by piece, or by its stored pictures.

const PIECE_TYPE = 'video/mp4; codecs="avc1.42E01F, mp4a.40.2"';
const PIECES_AHEAD = 1;
const PIECES_KEPT = 4; // On each side of the playhead.

const once = (target, name) =>
  new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

export class Player {
  /** The <video>, or null while stored pictures stand in. */
  video;
  #screen;
  #time = 0;

  constructor(screen) {
    this.#screen = screen;
    this.seconds = Number(screen.dataset.seconds);
    this.video = screen.querySelector("video");
    if (!this.video) return;

    const failed = () => {
      if (screen.dataset.mode === "file") this.#convert();
      else this.#giveUp("the video cannot be played");
    };
    // A browser that knows only the sound's codec plays that, and reports no error.
    const check = () => this.video.videoWidth || failed();
    this.video.addEventListener("error", failed);
    this.video.addEventListener("loadedmetadata", check);
    if (screen.dataset.mode === "converted" || this.video.error) this.#convert();
    else if (this.video.readyState) check();
  }

  get time() {
    return this.video?.readyState ? this.video.currentTime : this.#time;
  }

  set time(seconds) {
    this.#time = Math.min(Math.max(seconds, 0), this.seconds);
    if (this.video) this.video.currentTime = this.#time;
    else this.#showPicture();
  }

  /** Whether it could play on without waiting. */
  get ready() {
    const { video } = this;
    return !video || video.ended || (!video.seeking && video.readyState >= video.HAVE_FUTURE_DATA);
  }

  get #address() {
    return `/media/${this.#screen.dataset.video}`;
  }

  #say(note) {
    this.#screen.querySelector(".note").textContent = note;
  }

  #showPicture() {
    const times = this.#screen.dataset.pictures.split(" ").map(Number);
    const [nearest] = times.sort((a, b) => Math.abs(a - this.#time) - Math.abs(b - this.#time));
    const [image, address] = [this.#screen.querySelector("img"), `${this.#address}/picture?at=${nearest}`];
    if (image.getAttribute("src") !== address) image.src = address;
    image.hidden = false;
  }

  #giveUp(reason) {
    const time = this.time;
    this.video?.remove();
    this.video = null;
    this.time = time;
    this.#screen.dataset.mode = "offline";
    this.#say(`Stored pictures: ${reason}`);
  }

  async #convert() {
    const Source = window.MediaSource ?? window.ManagedMediaSource;
    if (!Source?.isTypeSupported(PIECE_TYPE)) return this.#giveUp("this browser lacks H.264");
    const [video, source, time] = [this.video, new Source(), this.time || this.#time];
    this.#screen.dataset.mode = "converted";
    this.#say("Converting for this browser…");
    video.addEventListener("loadeddata", () => this.#say("Converted for this browser"));
    video.disableRemotePlayback = true; // Safari opens no managed source otherwise.
    video.src = URL.createObjectURL(source);
    this.time = time;
    await once(source, "sourceopen");
    source.duration = this.seconds;
    try {
      await this.#feed(source, source.addSourceBuffer(PIECE_TYPE));
    } catch {
      this.#giveUp("the video cannot be converted");
    }
  }

  /** Keep the buffer filled from the playhead on, for as long as the page is open. */
  async #feed(source, buffer) {
    const length = Number(this.#screen.dataset.piece);
    // A sliver at the very end is not worth a conversion.
    const last = Math.max(0, Math.ceil(this.seconds / length - 0.02) - 1);
    const held = new Set();
    buffer.appendWindowEnd = this.seconds + 0.1;
    while (this.video) {
      const current = Math.min(Math.floor(this.time / length), last);
      for (const number of held) {
        if (Math.abs(number - current) <= PIECES_KEPT) continue;
        held.delete(number);
        buffer.remove(number * length, (number + 1) * length - 0.01);
        await once(buffer, "updateend");
      }
      let wanted = current;
      while (held.has(wanted)) wanted += 1;
      if (wanted > Math.min(current + PIECES_AHEAD, last)) {
        if (wanted > last && source.readyState === "open") source.endOfStream();
        await new Promise((resolve) => setTimeout(resolve, 100));
        continue;
      }
      const response = await fetch(`${this.#address}/pieces/${wanted}`);
      if (!response.ok) throw new Error(response.statusText);
      buffer.timestampOffset = wanted * length;
      buffer.appendBuffer(await response.arrayBuffer());
      await once(buffer, "updateend");
      held.add(wanted);
    }
  }
}

/** Move the playhead on the timelines within `element`. */
export function showPlayhead(element, player) {
  element.style.setProperty("--played", Math.min(player.time / player.seconds, 1));
}
