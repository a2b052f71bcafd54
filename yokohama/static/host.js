import { byId, repeatedly, request } from "./site.js";
import { el } from "./table.js";

// The token comes after the #, which is never sent, and is then taken off the screen.
const token = byId("token");
token.value = location.hash.slice(1) || (sessionStorage.getItem("token") ?? "");
history.replaceState(null, "", location.pathname);
const buttons = [...document.querySelectorAll("[data-command]")];

async function send(command) {
  sessionStorage.setItem("token", token.value);
  const state = token.value ? await request("/host", { token: token.value, command }) : { problem: "Paste the token." };
  byId("problem").textContent = state.problem ?? "";
  const playing = state.started && !state.game_over;
  const allowed = {
    open: !state.started && !state.registration_open,
    close: state.registration_open,
    start: !state.started && state.standings?.length > 1,
    pause: playing && !state.paused,
    resume: playing && state.paused,
  };
  for (const button of buttons) button.disabled = Boolean(state.problem) || !allowed[button.dataset.command];
  if (state.problem) return;
  const before = `Registration is ${state.registration_open ? "open" : "closed"}`;
  const phase = state.game_over ? "The contest is over" : !state.started ? before : state.paused ? "Paused" : "Playing";
  byId("facts").textContent = `${phase}. Players: ${state.standings.length}. Hands: ${state.hands}.`;
  byId("done").hidden = !state.winners.length;
  if (!byId("winners").children.length) {
    const row = (each) => el("tr", "", el("td", "", each.place), el("td", "who", each.name), el("td", "", each.game_id ?? "a local bot"));
    byId("winners").append(...state.winners.map(row));
  }
}

for (const button of buttons) button.onclick = () => send(button.dataset.command);
repeatedly(1000, () => send("status"));
