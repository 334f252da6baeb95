// Talking to the server.

export const remember = (token) => localStorage.setItem("token", token.replace(/[^!-~]/g, ""));

async function send(method, route, body, signal) {
  const token = localStorage.getItem("token") ?? "";
  const headers = { Authorization: `Bearer ${token}`, "Physiclaw-Owner": token };
  const reply = await fetch(`/api/${route}`, { method, headers, signal, body: body && JSON.stringify(body) })
    .catch(() => Promise.reject({ reason: "the server does not answer", recovery: "Start it again. If the arm is moving, switch the rig off.", lost: true }));
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({ reason: `the server failed with ${reply.status}` }));
  throw { ...problem, status: reply.status };
}

export const get = async (route) => (await send("GET", route)).json();
export const post = async (route, body = {}) => (await send("POST", route, body)).json();
export const remove = (route) => send("DELETE", route);

/** Have the server make a gesture, or look. Its state tells how that goes. */
export const doByHand = (tool, given = {}) => post(`console/do/${tool}`, given);

/** An address for an <img>, which cannot send the token itself. Empty if there is no picture. */
export async function picture(route) {
  const blob = await (await send("GET", route)).blob();
  return blob.size ? URL.createObjectURL(blob) : "";
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let connection;
export const reconnect = () => connection?.abort();

/** Hear each state that the server pushes, for good. */
export async function follow(live, onState, onLost) {
  for (;;) {
    const { signal } = (connection = new AbortController());
    // A browser has six connections to a host, and Stop must never wait for a hidden tab's.
    if (document.hidden) {
      await pause(300);
      continue;
    }
    try {
      const reply = await send("GET", `console/state${live() ? "?live=1" : ""}`, undefined, signal);
      const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", part; !(part = await reader.read()).done; ) {
        const lines = (rest + part.value).split("\n");
        rest = lines.pop();
        if (lines.length) onState(JSON.parse(lines.at(-1)));
      }
    } catch (error) {
      if (signal.aborted) continue;
      onLost(error.reason ? error : { lost: true, reason: "the connection to the server was lost", recovery: "It is being tried again." });
    }
    await pause(1000);
  }
}
