// The page of a sequence: the player waits at its start, and stops at its end.

import { Player } from "./player.js";

const { start, end } = document.querySelector(".history").dataset;
const player = new Player(document.querySelector(".screen"));
const { video } = player;

player.time = Number(start);
video?.addEventListener("timeupdate", () => {
  if (video.paused || player.time < end || player.time > Number(end) + 1) return;
  video.pause();
  player.time = Number(start);
});
