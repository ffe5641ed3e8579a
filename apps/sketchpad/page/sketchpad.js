// The page never draws a stroke itself: it sends pointer movements and shows the pixels that come back.
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

const canvas = document.getElementById("canvas");
const context = canvas.getContext("2d");
const tools = document.getElementById("tools").elements;
const lastPoints = new Map();
let socket;
let retryMs = FIRST_RETRY_MS;
let painted = Promise.resolve();

function showStatus(live) {
  document.getElementById("status").textContent = live ? "Connected" : "Reconnecting";
  document.body.classList.toggle("live", live);
}

function connect() {
  const url = new URL("socket", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") {
      canvas.dataset.paper = data;
    } else {
      // Patches overlap, so they are painted in the order they came.
      painted = painted.then(() => paint(data)).catch(() => socket.close());
    }
  };
  socket.onclose = () => {
    showStatus(false);
    setTimeout(connect, retryMs);
    retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
  };
}

async function paint(patch) {
  const header = new DataView(patch);
  const [x, y] = [header.getUint16(0), header.getUint16(2)];
  const image = await createImageBitmap(new Blob([patch.slice(4)], { type: "image/png" }));
  context.clearRect(x, y, image.width, image.height);
  context.drawImage(image, x, y);
  image.close();
  if (socket.readyState === WebSocket.OPEN && !document.body.classList.contains("live")) {
    retryMs = FIRST_RETRY_MS;
    showStatus(true);
  }
}

function send(command) {
  if (socket.readyState === WebSocket.OPEN) socket.send(command);
}

function drawTo(event) {
  const box = canvas.getBoundingClientRect();
  const x = Math.round(((event.clientX - box.left) * canvas.width) / box.width);
  const y = Math.round(((event.clientY - box.top) * canvas.height) / box.height);
  const point = `${x} ${y}`;
  send(`line ${lastPoints.get(event.pointerId) ?? point} ${point} ${tools.size.value} ${tools.ink.value}`);
  lastPoints.set(event.pointerId, point);
}

function download() {
  const sheet = canvas.cloneNode().getContext("2d");
  sheet.fillStyle = getComputedStyle(canvas).backgroundColor;
  sheet.fillRect(0, 0, canvas.width, canvas.height);
  sheet.drawImage(canvas, 0, 0);
  Object.assign(document.createElement("a"), { href: sheet.canvas.toDataURL(), download: "sketch.png" }).click();
}

canvas.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  drawTo(event);
});
canvas.addEventListener("pointermove", (event) => {
  if (lastPoints.has(event.pointerId)) drawTo(event);
});
for (const ending of ["pointerup", "pointercancel"]) {
  canvas.addEventListener(ending, (event) => lastPoints.delete(event.pointerId));
}
document.getElementById("clear").addEventListener("click", () => {
  if (confirm("Clear the whole sketch? This cannot be undone.")) send("clear");
});
document.getElementById("download").addEventListener("click", download);
for (const swatch of document.querySelectorAll("fieldset > input")) swatch.style.background = swatch.value;

connect();
