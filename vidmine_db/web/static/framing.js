// Where the two sides of a link lie on their screens: B laid out as A, zoom, and full screen.

const OUTLINED = 0.7; // A shared picture that fills less of its frame gets an outline.
const UPRIGHT_DEG = 1; // Nearer to a quarter turn, boxes are exact enough to undo a stretch.

/** The shared picture of one side, in pixels from the middle of its screen. */
function place({ screen, box }) {
  const { width, height } = screen.dataset;
  const fit = Math.min(screen.clientWidth / width, screen.clientHeight / height);
  const [across, down] = [width * fit, height * fit];
  const [left, top, right, bottom] = box;
  return {
    x: ((left + right - 1) / 2) * across,
    y: ((top + bottom - 1) / 2) * down,
    width: (right - left) * across,
    height: (bottom - top) * down,
  };
}

/** The transform that puts B's picture where A has it, as large and the same way up. */
function asInA(a, b, mirrored, angle) {
  const turns = Math.round(angle / 90);
  const [width, height] = turns % 2 ? [b.height, b.width] : [b.width, b.height];
  let [x, y] = [a.width / width, a.height / height];
  if (Math.abs(angle - 90 * turns) > UPRIGHT_DEG) x = y = Math.sqrt(x * y);
  const undone = `scale(${mirrored ? -x : x}, ${y}) rotate(${-angle}deg)`;
  return `translate(${a.x}px, ${a.y}px) ${undone} translate(${-b.x}px, ${-b.y}px)`;
}

export function frame(sections, mirrored, angle) {
  const [stage, align, zoom, full] = ["stage", "align", "zoom", "full"].map((id) => document.getElementById(id));
  const sides = sections.map((section) => {
    const screen = section.querySelector(".screen");
    const outline = screen.appendChild(Object.assign(document.createElement("span"), { className: "outline" }));
    return { screen, outline, box: (section.dataset.box || "0 0 1 1").split(" ").map(Number) };
  });
  const pan = { x: 0, y: 0 }; // How far the pictures were dragged, in screens before the zoom.

  function draw() {
    const scale = zoom.valueAsNumber;
    const room = (1 - 1 / scale) / 2;
    for (const axis of ["x", "y"]) pan[axis] = Math.min(Math.max(pan[axis], -room), room);
    const zoomed = `scale(${scale}) translate(${100 * pan.x}%, ${100 * pan.y}%)`;
    const places = sides.map(place);
    sides.forEach(({ screen, outline, box: [left, top, right, bottom] }, index) => {
      const laid = index && align?.checked ? asInA(...places, mirrored, angle) : "";
      for (const picture of screen.querySelectorAll("video, img")) picture.style.transform = `${zoomed} ${laid}`;
      const { x, y, width, height } = places[index];
      Object.assign(outline.style, { translate: `${x}px ${y}px`, width: `${width}px`, height: `${height}px` });
      outline.hidden = scale > 1 || Boolean(laid) || (right - left) * (bottom - top) > OUTLINED;
    });
    stage.classList.toggle("zoomed", scale > 1);
  }

  for (const { screen } of sides) {
    new ResizeObserver(draw).observe(screen);
    screen.addEventListener("pointerdown", (event) => screen.setPointerCapture(event.pointerId));
    screen.addEventListener("pointermove", (event) => {
      if (!screen.hasPointerCapture(event.pointerId)) return;
      pan.x += event.movementX / screen.clientWidth / zoom.valueAsNumber;
      pan.y += event.movementY / screen.clientHeight / zoom.valueAsNumber;
      draw();
    });
  }
  align?.addEventListener("change", draw);
  zoom.addEventListener("input", draw);
  full.hidden = !document.fullscreenEnabled;
  full.addEventListener("click", () =>
    document.fullscreenElement ? document.exitFullscreen() : stage.requestFullscreen(),
  );
}
