import { POLL_MS, byId, repeatedly, request } from "./site.js";
import { el } from "./table.js";

const POLLING_SECONDS = 5;
const token = byId("token");
const buttons = [...document.querySelectorAll("[data-command]")];
const rows = new Map(); // by name, and kept so that a click or the focus is not lost
let latest, refusal;

// The token comes after the #, which is never sent, and is then taken off the screen.
function takeToken() {
  token.value = location.hash.slice(1).replaceAll("%20", "") || (sessionStorage.getItem("token") ?? "");
  history.replaceState(null, "", location.pathname);
}

async function send(command, name = "") {
  const given = token.value.split("#").at(-1).trim(); // the whole link will do
  sessionStorage.setItem("token", given);
  const limit = command === "status" ? POLL_MS : undefined;
  const state = given ? await request("host", { token: given, command, name }, limit) : { problem: "Paste the token.", status: 403 };
  if (command !== "status") refusal = state.status === 409 ? state.problem : "";
  byId("problem").textContent = state.problem ?? refusal ?? "";
  if (state.status === 409) return;
  // After a failed poll the last report stays, greyed: it may hold what the host is copying.
  document.body.classList.toggle("stale", Boolean(state.problem));
  if (state.problem) {
    for (const button of buttons) button.disabled = true;
    byId("facts").textContent = state.status === 403 ? "" : "No connection. Trying again.";
    return;
  }
  if (state.id !== latest?.id) byId("issued").hidden = true;
  latest = state;
  if (state.player_key) {
    byId("issued-to").textContent = name;
    byId("key").textContent = state.player_key;
    byId("issued").hidden = false;
    byId("issued").scrollIntoView({ block: "nearest" });
  }
  draw(state);
}

function questionBeforeStart() {
  const teams = latest.entrants.filter((each) => each.game_id !== null);
  const silent = teams.filter((each) => !isPolling(each)).map((each) => each.name);
  const names = silent.slice(0, 10).join(", ") + (silent.length > 10 ? ` and ${silent.length - 10} more` : "");
  const warning = `\n\nNot polling (${silent.length} of ${teams.length}): ${names}. They fold every hand until they do.`;
  return `Start with ${latest.entrants.length} players? Registration closes for good.${silent.length ? warning : ""}`;
}

function draw(state) {
  const playing = state.started && !state.game_over;
  const allowed = {
    open: !state.started && !state.registration_open,
    close: state.registration_open,
    start: !state.started && state.standings.length > 1,
    pause: playing && !state.paused,
    resume: playing && state.paused,
  };
  for (const button of buttons) button.disabled = !allowed[button.dataset.command];
  const { winners, entrants } = state;
  drawWinners(winners);
  drawEntrants(entrants, state);
  const before = `Registration is ${state.registration_open ? "open" : "closed"}`;
  const phase = state.game_over ? "The contest is over" : !state.started ? before : state.paused ? "Paused" : "Playing";
  const polling = `${entrants.filter(isPolling).length} of ${entrants.filter((each) => each.game_id !== null).length}`;
  byId("facts").textContent = `${phase}. Players: ${entrants.length}. Polling: ${polling}. Hands: ${state.hands}.`;
}

function drawWinners(winners) {
  byId("done").hidden = !winners.length;
  const listed = JSON.stringify(winners);
  if (byId("winners").dataset.listed === listed) return; // keep a selected id selected
  byId("winners").dataset.listed = listed;
  const row = (each) => el("tr", "", ...[each.place, each.name, each.game_id ?? "a local bot", each.tie_break].map((text) => el("td", "", text)));
  byId("winners").replaceChildren(...winners.map(row));
}

const isPolling = (entrant) => (entrant.seconds_since_poll ?? Infinity) < POLLING_SECONDS;

function lastHeard(entrant) {
  if (entrant.game_id === null) return "local bot";
  if (entrant.seconds_since_poll === null) return "not seen";
  return isPolling(entrant) ? "polling" : `silent for ${Math.round(entrant.seconds_since_poll)} s`;
}

function entrantRow({ name, game_id: id }) {
  const button = (text, label, command, question) => {
    const made = el("button", "", text);
    made.setAttribute("aria-label", `${label} ${name}`);
    made.onclick = () => confirm(question) && send(command, name);
    return made;
  };
  const newKey = button("New key", "New key for", "new-key", `Issue a new key for ${name}? The old one will stop working.`);
  const remove = button("Remove", "Remove", "remove", `Remove ${name}? After the start this cannot be undone.`);
  return el("tr", "", el("td", "", name), el("td", "", id ?? ""), el("td"), el("td", "actions", id === null ? "" : newKey, " ", remove));
}

function drawEntrants(entrants, state) {
  const keyOf = (entrant) => JSON.stringify([entrant.name, entrant.game_id]);
  const present = new Set(entrants.map(keyOf));
  const left = new Set(state.standings.filter((each) => each.left).map((each) => each.name));
  for (const [key, row] of rows) if (!present.has(key)) rows.delete(key) && row.remove();
  for (const entrant of entrants) {
    if (!rows.has(keyOf(entrant))) rows.set(keyOf(entrant), byId("entrants").appendChild(entrantRow(entrant)));
    const [, , status, actions] = rows.get(keyOf(entrant)).cells;
    status.textContent = left.has(entrant.name) ? "removed" : lastHeard(entrant);
    status.className = isPolling(entrant) ? "good" : entrant.game_id === null ? "soft" : "bad";
    actions.lastChild.disabled = state.game_over || left.has(entrant.name);
  }
  byId("roster").hidden = !entrants.length;
}

takeToken();
addEventListener("hashchange", takeToken);
for (const button of buttons) {
  const { command } = button.dataset;
  button.onclick = () => (command !== "start" || confirm(questionBeforeStart())) && send(command);
}
repeatedly(1000, () => send("status"));
