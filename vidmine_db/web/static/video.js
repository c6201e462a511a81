// The page of one video: its timeline follows the player, and a click on a time jumps to it.

import { Player, showPlayhead } from "./player.js";

const screen = document.querySelector(".screen");
if (screen) {
  const player = new Player(screen);
  const timeline = document.querySelector("#shared");
  const follow = () => showPlayhead(timeline, player);
  const jump = (hash) => {
    const found = /^#t=(\d+\.?\d*)$/.exec(hash);
    if (found) player.time = Number(found[1]);
    follow();
  };

  player.video?.addEventListener("timeupdate", follow);
  document.addEventListener("click", (event) => {
    const hash = event.target.closest("a[href^='#t=']")?.getAttribute("href");
    if (!hash) return;
    event.preventDefault();
    history.replaceState(null, "", hash);
    jump(hash);
    screen.scrollIntoView({ block: "nearest", behavior: "smooth" });
    player.video?.play().catch(() => {}); // Refused only if it is paused again first.
  });
  jump(location.hash);
}
