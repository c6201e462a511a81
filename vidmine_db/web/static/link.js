// Plays both sides of a link in step, over and over, and gives the buttons their keys.

import { frame } from "./framing.js";
import { Player, showPlayhead } from "./player.js";

const TICK_MS = 50;
const SEEK_DRIFT_S = 0.5; // A side that is further out of step jumps. Less is made up by speed.

const sides = document.querySelector(".sides");
const { start, end, otherStart, speed, mirrored, angle } = Object.fromEntries(
  Object.entries(sides.dataset).map(([name, value]) => [name, Number(value)]),
);
const length = end - start;
const views = [...sides.children].map((section, index) => ({
  section,
  player: new Player(section.querySelector(".screen")),
  start: index ? otherStart : start,
  // If B shows the sequence faster, less of B passes in each second of A.
  // No browser plays backwards, so with a negative rate B is stepped from picture to picture.
  rate: index ? 1 / speed : 1,
}));
const [play, slider, sound] = ["play", "position", "sound"].map((id) => document.getElementById(id));

let position = 0; // Seconds of A since the shared start.
let playing = false;

const due = (view) => view.start + position * view.rate;

function seek(seconds) {
  position = Math.min(Math.max(seconds, 0), length);
  for (const view of views) view.player.time = due(view);
}

function setPlaying(wanted) {
  playing = wanted;
  play.firstElementChild.textContent = playing ? "Pause" : "Play";
  if (playing) return;
  // At once: left until the next tick, a side would play on past the place that it is sent to.
  for (const view of views) view.player.video?.pause();
  seek(position);
}

function tick() {
  // When one side has to wait, so does the other.
  const running = playing && views.every((view) => view.rate < 0 || view.player.ready);
  const leader = views.find((view) => view.rate > 0 && view.player.video);
  if (running) {
    position = leader ? (leader.player.time - leader.start) / leader.rate : position + TICK_MS / 1000;
    if (position >= length || views.some((it) => it.rate > 0 && it.player.video?.ended)) return seek(0);
  }
  views.forEach((view, index) => {
    const { player } = view;
    const { video } = player;
    const behind = due(view) - player.time;
    const steps = view.rate < 0 && running && !video?.seeking;
    if (!video || steps || (running && view.rate > 0 && Math.abs(behind) > SEEK_DRIFT_S)) player.time = due(view);
    showPlayhead(view.section, player);
    if (!video || view.rate < 0) return;
    video.muted = sound.value !== String(index);
    const nudge = running && Math.abs(behind) > 0.03 ? 0.1 * Math.sign(behind) : 0;
    video.playbackRate = view.rate * (1 + nudge);
    if (!running) video.pause();
    else if (video.paused) video.play().catch(() => {}); // Refused only if paused again first.
  });
  slider.value = position;
}

play.addEventListener("click", () => setPlaying(!playing));
slider.addEventListener("input", () => seek(slider.valueAsNumber));

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input[type=search], select, #zoom");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && event.target.matches("button, [type=checkbox]")) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const control = [...document.querySelectorAll("[data-key]")].find(
    (element) => element.dataset.key === event.key.toLowerCase(),
  );
  if (step) seek(position + step);
  else if (control && !event.repeat) control.click();
  if (step || control) event.preventDefault();
});

frame(views.map((view) => view.section), mirrored, angle);
seek(Number(sides.dataset.pausedAt ?? 0));
setPlaying(!("pausedAt" in sides.dataset) && !matchMedia("(prefers-reduced-motion)").matches);
tick();
setInterval(tick, TICK_MS);
