// Send an image that is chosen, dropped or pasted, and show the videos that it is from.
const input = document.querySelector("input[type=file]");
const preview = document.querySelector("canvas");
const matches = document.querySelector("#matches");
let latest;

function say(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: text });
  matches.replaceChildren(notice);
}

async function show(file) {
  const image = await createImageBitmap(file, { resizeHeight: 360 }).catch(() => null);
  preview.hidden = !image;
  if (image) Object.assign(preview, { width: image.width, height: image.height }).getContext("2d").drawImage(image, 0, 0);
}

async function find(file) {
  if (!file) return;
  latest = file;
  if (file.size > input.dataset.largest) return say(`That file is over ${input.dataset.largest / 2 ** 20} MB.`);
  say("Looking…");
  show(file);
  const answer = await fetch("/still", { method: "POST", body: file }).then((it) => it.text(), () => null);
  if (file !== latest) return;
  const main = answer && new DOMParser().parseFromString(answer, "text/html").querySelector("main");
  if (main) matches.replaceChildren(...main.childNodes);
  else say("The explorer does not answer. Is it running?");
}

input.addEventListener("change", () => find(input.files[0]));
addEventListener("paste", (event) => find(event.clipboardData.files[0]));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  find(event.dataTransfer.files[0]);
});
