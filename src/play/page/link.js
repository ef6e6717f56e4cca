// The connection to the program, which answers each command in turn.

const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
socket.binaryType = "arraybuffer";

/** @type {((data: string | ArrayBuffer) => void)[]} */
const waiting = [];
socket.addEventListener("message", ({ data }) => waiting.shift()?.(data));

const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
/** @type {Promise<unknown>} No command is answered after this. */
export const closed = new Promise((resolve) => socket.addEventListener("close", resolve));

/**
 * The answer: a screen's bytes, or else an object. A refusal is thrown.
 * @param {object} command
 * @returns {Promise<any>}
 */
export async function send(command) {
  await opened;
  socket.send(JSON.stringify(command));
  const data = await new Promise((resolve) => waiting.push(resolve));
  const answer = typeof data === "string" ? JSON.parse(data) : data;
  if (answer.error) throw new Error(answer.error);
  return answer;
}
