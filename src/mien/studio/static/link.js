// The socket to mien. messages.py says what travels on it.

const IN_ANOTHER_TAB = 4001;

const listeners = {};
let socket;
let message = new Uint8Array(); // Used again for each frame, since sending copies it.

/** Hear `hello`, `state`, `answer`, `skipped`, `news`, `problem` or `closed`. */
export function on(kind, listener) {
  (listeners[kind] ??= []).push(listener);
}

function emit(kind, content) {
  for (const listener of listeners[kind] ?? []) listener(content);
}

export function connect(takeOver = false) {
  const address = new URL(takeOver ? "socket?take-over" : "socket", location.href);
  address.protocol = "ws:";
  socket = new WebSocket(address);
  socket.binaryType = "arraybuffer";
  socket.onclose = ({ code }) => emit("closed", { inAnotherTab: code === IN_ANOTHER_TAB });
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") emit(...Object.entries(JSON.parse(data))[0]);
    else emit("answer", readAnswer(data));
  };
}

function readAnswer(bytes) {
  const end = 4 + new DataView(bytes).getUint32(0, true);
  const answer = JSON.parse(new TextDecoder().decode(bytes.slice(4, end)));
  return { ...answer, jpeg: end < bytes.byteLength ? new Blob([bytes.slice(end)]) : null };
}

export function command(name, text = "") {
  socket.send(JSON.stringify({ do: name, text }));
}

export function sendFrame({ width, height, data }, seconds) {
  if (message.length !== 12 + data.length) message = new Uint8Array(12 + data.length);
  const header = new DataView(message.buffer);
  header.setFloat64(0, seconds, true);
  header.setUint16(8, width, true);
  header.setUint16(10, height, true);
  message.set(data, 12);
  socket.send(message);
}

export function askForFileFrame() {
  socket.send(new ArrayBuffer(0));
}
