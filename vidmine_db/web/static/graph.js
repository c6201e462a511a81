// Draws the graph that the server has laid out, and lets it be panned and zoomed.

// Vertices are at least one unit apart, which at this scale keeps pictures and labels clear.
const UNIT = { x: 150, y: 112 };
const PICTURE = { width: 104, height: 58.5 };
const LABEL_WIDTH = 20; // In Latin letters. A Chinese character counts as two.
const LABELS_FROM_SCALE = 0.5;
const DRAG_PX = 5;

const canvas = document.querySelector(".canvas");
const [svg, drawing] = ["graph", "drawing"].map((id) => document.getElementById(id));
const view = { x: 0, y: 0, scale: 1 };
const size = { width: 1, height: 1 };

/** Users' text only ever goes in as `text`, which is never parsed. */
function add(parent, name, attributes = {}, text = "") {
  const element = document.createElementNS(svg.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function shortened(title) {
  let [label, width] = ["", 0];
  for (const letter of title) {
    width += letter >= "\u2e80" ? 2 : 1;
    if (width > LABEL_WIDTH) return `${label.trimEnd()}…`;
    label += letter;
  }
  return label;
}

function drawEdge(a, b, seconds, boilerplate) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  // The share of the edge that lies under each picture, where an arrow would not be seen.
  const hidden = Math.min((PICTURE.width / 2 + 4) / Math.abs(dx), (PICTURE.height / 2 + 4) / Math.abs(dy));
  const link = add(drawing, "a", {
    href: `/links/${a.video}/${b.video}?at=${a.start}&other=${b.start}`,
    tabindex: -1,
  });
  add(link, "title", {}, `${seconds} s shared: click to compare`);
  const line = add(link, "line", {
    class: boilerplate ? "edge boilerplate" : "edge",
    x1: a.x + dx * hidden,
    y1: a.y + dy * hidden,
    x2: b.x - dx * hidden,
    y2: b.y - dy * hidden,
    "stroke-width": Math.min(1 + Math.log10(1 + seconds), 4),
  });
  if (canvas.dataset.kind === "containment") line.setAttribute("marker-end", "url(#arrow)");
  a.edges.push(line);
  b.edges.push(line);
}

function drawVertex(vertex) {
  const sequence = canvas.dataset.kind === "sequences";
  const link = add(drawing, "a", {
    class: "vertex",
    href: `/videos/${vertex.video}${sequence ? `#t=${vertex.start}` : ""}`,
    transform: `translate(${vertex.x} ${vertex.y})`,
  });
  link.classList.toggle("boilerplate", vertex.boilerplate);
  link.classList.toggle("chosen", String(vertex.video) === canvas.dataset.video);
  const box = { x: -PICTURE.width / 2, y: -PICTURE.height / 2, ...PICTURE };
  add(link, "title", {}, `${vertex.title} (${vertex.span})`);
  add(link, "rect", { ...box, rx: 2 });
  add(link, "image", { ...box, href: vertex.picture });
  add(link, "text", { y: PICTURE.height / 2 + 14 }, shortened(vertex.title));
  if (sequence) add(link, "text", { y: -PICTURE.height / 2 - 5 }, vertex.span);
  for (const [name, lit] of [["pointerenter", true], ["pointerleave", false]]) {
    link.addEventListener(name, () => vertex.edges.forEach((edge) => edge.classList.toggle("lit", lit)));
  }
}

function draw({ frames, vertices, edges }) {
  for (const [left, top, wide, high] of frames) {
    const frame = { x: left * UNIT.x, y: top * UNIT.y, width: wide * UNIT.x, height: high * UNIT.y };
    add(drawing, "rect", { class: "frame", rx: 14, ...frame });
    size.width = Math.max(size.width, frame.x + frame.width);
    size.height = Math.max(size.height, frame.y + frame.height);
  }
  const placed = vertices.map((it) => ({ ...it, x: it.x * UNIT.x, y: it.y * UNIT.y, edges: [] }));
  for (const [a, b, ...facts] of edges) drawEdge(placed[a], placed[b], ...facts);
  placed.forEach(drawVertex);
}

function pan(dx, dy) {
  view.x += dx;
  view.y += dy;
  drawing.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
  svg.classList.toggle("far", view.scale < LABELS_FROM_SCALE);
}

/** The point (x, y) of the canvas stays where it is. */
function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const change = Math.min(Math.max(view.scale * factor, 0.01), 4) / view.scale;
  view.scale *= change;
  pan((x - view.x) * (1 - change), (y - view.y) * (1 - change));
}

function fit() {
  const { clientWidth: width, clientHeight: height } = canvas;
  view.scale = Math.min((width - 24) / size.width, (height - 84) / size.height, 1.6);
  view.x = (width - size.width * view.scale) / 2;
  view.y = (height - size.height * view.scale) / 2;
  pan(0, 0);
}

function listen() {
  const pointers = new Map();
  let travelled = 0;
  const within = (event) => {
    const { left, top } = svg.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  svg.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    pointers.set(event.pointerId, within(event));
    travelled = 0;
  });
  addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), within(event)];
    if (!from) return;
    const other = [...pointers.values()].find((point) => point !== from);
    const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (other) zoom(apart(to, other) / apart(from, other), other.x, other.y);
    else pan(to.x - from.x, to.y - from.y);
    travelled += apart(from, to);
    pointers.set(event.pointerId, to);
  });
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, (event) => pointers.delete(event.pointerId));
  }
  // A drag that began on a vertex is no click on it.
  svg.addEventListener("click", (event) => event.detail && travelled > DRAG_PX && event.preventDefault());
  svg.addEventListener("dragstart", (event) => event.preventDefault());
  svg.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { x, y } = within(event);
    zoom(Math.exp(-event.deltaY / 400), x, y);
  });
  svg.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor)) return;
    event.preventDefault();
    if (step) pan(...step);
    else zoom(factor);
  });
  document.getElementById("zoom-in").addEventListener("click", () => zoom(1.5));
  document.getElementById("zoom-out").addEventListener("click", () => zoom(1 / 1.5));
  document.getElementById("fit").addEventListener("click", fit);
}

function caption({ frames, vertices, left_out: leftOut }) {
  if (!vertices.length) return "None of these videos are joined in this graph.";
  const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  const noun = canvas.dataset.kind === "sequences" ? "sequence" : "video";
  const rest = leftOut ? `, and ${leftOut.toLocaleString("en")} more not drawn` : "";
  return `${counted(vertices.length, noun)} in ${counted(frames.length, "component")}${rest}. ` +
    "Click a picture to open it, or a line to compare.";
}

if (canvas) {
  const note = canvas.querySelector(".note");
  const asked = new URLSearchParams(location.search);
  asked.set("aspect", ((canvas.clientWidth / canvas.clientHeight) * (UNIT.y / UNIT.x)).toFixed(2));
  try {
    const graph = await (await fetch(`/graph.json?${asked}`)).json();
    draw(graph);
    fit();
    listen();
    note.textContent = caption(graph);
    canvas.classList.toggle("blank", !graph.vertices.length);
  } catch {
    note.textContent = "The graph could not be loaded. Is the explorer still running?";
  }
}
