// Talking to the server.

const SILENT_MS = 5000;
export const NO_ANSWER = { reason: "the server does not answer", recovery: "If the arm is moving, switch the rig off. Then start the server again.", lost: true };

export const remember = (token) => localStorage.setItem("token", token.replace(/[^!-~]/g, ""));

async function send(method, route, body, signal) {
  const token = localStorage.getItem("token") ?? "";
  const headers = { Authorization: `Bearer ${token}`, "Physiclaw-Owner": token };
  const reply = await fetch(`/api/${route}`, { method, headers, signal, body: body && JSON.stringify(body) })
    .catch(() => Promise.reject(NO_ANSWER));
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({ reason: `the server failed with ${reply.status}` }));
  throw { ...problem, status: reply.status };
}

export const get = async (route) => (await send("GET", route)).json();
export const post = async (route, body = {}) => (await send("POST", route, body)).json();
export const remove = (route) => send("DELETE", route);

/** Have the server make a gesture, or look. Its state tells how that goes. */
export const doByHand = (tool, given = {}, secret = false) => post(`console/do/${tool}${secret ? "?secret=1" : ""}`, given);

/** An address for an <img>, which cannot send the token itself. Empty if there is no picture. */
export async function picture(route) {
  const blob = await (await send("GET", route)).blob();
  return blob.size ? URL.createObjectURL(blob) : "";
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let connection;
export const reconnect = () => connection?.abort();

/** Hear each state that the server pushes, for good. Between them it sends empty lines, so silence is a fault. */
export async function follow(live, onState, onLost) {
  for (;;) {
    const { signal } = (connection = new AbortController());
    // A browser has six connections to a host, and Stop must never wait for a hidden tab's.
    if (document.hidden) {
      await pause(300);
      continue;
    }
    let watchdog;
    const heard = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => (onLost(NO_ANSWER), reconnect()), SILENT_MS);
    };
    try {
      heard();
      const reply = await send("GET", `console/state${live() ? "?live=1" : ""}`, undefined, signal);
      const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", part; !(part = await reader.read()).done; heard()) {
        const lines = (rest + part.value).split("\n");
        rest = lines.pop();
        if (lines.some(Boolean)) onState(JSON.parse(lines.findLast(Boolean)));
      }
    } catch (error) {
      if (signal.aborted) continue;
      onLost(error.reason ? error : NO_ANSWER);
    } finally {
      clearTimeout(watchdog);
    }
    await pause(1000);
  }
}
