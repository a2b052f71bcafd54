// What every page of the server uses.

export const byId = (id) => document.getElementById(id);
export const GAME_NAMES = { "texas-holdem": "Texas hold'em", traditional: "Five-card draw" };

export const POLL_MS = 3000; // after which a server that has not answered a poll is taken to hang
const COMMAND_MS = 20_000; // longer, since the reply may hold a key that is given only once

export const serverAddress = () => new URL(".", location.href).href.replace(/\/$/, "");

export function watchLink(game, watch) {
  return Object.assign(document.createElement("a"), { href: `play?${new URLSearchParams({ game, watch })}`, textContent: `Watch ${watch}` });
}

// A GET, or with fields a POST. Any failure comes back as `problem`.
export async function request(path, fields, milliseconds = fields ? COMMAND_MS : POLL_MS) {
  try {
    const post = fields && { method: "POST", body: new URLSearchParams(fields) };
    // Without no-store, a browser makes a request wait for an earlier one to the same address.
    const response = await fetch(path, { ...post, cache: "no-store", signal: AbortSignal.timeout(milliseconds) });
    const reply = await response.json();
    return response.ok ? reply : { problem: reply.message, status: response.status };
  } catch (error) {
    return { problem: error.name === "TimeoutError" ? "The server is not answering." : "The server cannot be reached." };
  }
}

// This tab's seat in the rooms, as {tab, game, room, asked}. Tabs share cookies, so each names its
// own by `tab`. `room` is where it has sat down, and `asked` the room that it asked for, if any.
export const seat = {
  get: () => JSON.parse(sessionStorage.getItem("seat")),
  set: (value) => sessionStorage.setItem("seat", JSON.stringify(value)),

  // A duplicated tab starts with a copy of the seat, so it asks whether the original is still open.
  async dropIfCopied() {
    const tab = seat.get()?.tab;
    if (!tab) return;
    const channel = new BroadcastChannel(`seat ${tab}`);
    const isCopied = await new Promise((resolve) => {
      channel.onmessage = ({ data }) => data === "mine" && resolve(true);
      channel.postMessage("whose?");
      setTimeout(resolve, 250, false);
    });
    channel.close();
    if (isCopied) seat.set(null);
  },

  claim() {
    const channel = new BroadcastChannel(`seat ${seat.get()?.tab}`);
    channel.onmessage = ({ data }) => data === "whose?" && channel.postMessage("mine");
    addEventListener("pagehide", () => channel.close());
  },
};

export async function repeatedly(milliseconds, work) {
  for (;;) {
    await work();
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}
