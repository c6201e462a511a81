// Choose a range of a chart's bars, by dragging or by the keyboard. Each bar has the address of its
// own days, and is a link if they have any video.
const chart = document.querySelector(".chart .bars");
const bars = [...chart.querySelectorAll("a")];
const readout = document.querySelector(".chart output");
let anchor = 0;
let head = 0;

const chosen = () => bars.slice(Math.min(anchor, head), Math.max(anchor, head) + 1);
const address = (bar) => new URL(bar.getAttribute("href") ?? bar.dataset.days, location);

function moveTo(place, extending) {
  head = Math.max(0, Math.min(place, bars.length - 1));
  if (!extending) anchor = head;
  const range = chosen();
  for (const bar of bars) {
    bar.classList.toggle("picked", range.includes(bar));
    bar.tabIndex = bar === bars[head] ? 0 : -1;
  }
  readout.value = bars[head].querySelector("title").textContent;
  bars[head].focus();
}

function zoom() {
  const range = chosen();
  const url = address(range[0]);
  url.searchParams.set("until", address(range.at(-1)).searchParams.get("until"));
  location.assign(url);
}

// The chart is one stop for the Tab key, and the arrows move within it.
(bars.find((bar) => !bar.classList.contains("out")) ?? bars[0]).tabIndex = 0;
chart.addEventListener("keydown", (event) => {
  const here = bars.indexOf(event.target);
  if (here !== head) anchor = head = here;
  const place = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: bars.length }[event.key];
  if (event.altKey || (place === undefined && event.key !== "Enter")) return;
  event.preventDefault();
  if (place === undefined) zoom();
  else moveTo(place, event.shiftKey);
});

let dragging = false;
bars.forEach((bar, place) => {
  bar.addEventListener("mousedown", (event) => {
    if (event.button !== 0) return;
    event.preventDefault(); // Or the browser would drag the link itself.
    dragging = true;
    moveTo(place, false);
  });
  bar.addEventListener("mouseenter", () => dragging && moveTo(place, true));
});
addEventListener("mouseup", () => {
  if (dragging && anchor !== head) zoom();
  dragging = false;
});
