import { byId, repeatedly, request, serverAddress } from "./site.js";

// One argument of a command. Double quotes suit every shell, but leave a few characters active.
function quoted(text) {
  if (/^[\w.:/-]+$/.test(text)) return text;
  return /["$`\\!]/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : `"${text}"`;
}

function command(name, id, key) {
  // A space keeps a leading dash from being read as an option. The server trims it.
  const given = [name, id].map((text) => text.replace(/^-/, " -"));
  return ["python", "client.py", serverAddress(), ...given, key].map(quoted).join(" ");
}

byId("entry").oninput = () => (byId("problem").textContent = "");
byId("entry").onsubmit = async (event) => {
  event.preventDefault();
  const given = new FormData(event.target);
  const reply = await request("registration", given);
  byId("problem").textContent = reply.player_key ? "" : (reply.problem ?? reply.message);
  if (reply.player_key) {
    byId("key").textContent = reply.player_key;
    byId("command").textContent = command(given.get("name").trim(), given.get("game_id").trim(), reply.player_key);
    byId("done").hidden = false;
    byId("entry").hidden = true;
  }
};

repeatedly(2000, async () => {
  if (byId("entry").hidden) return;
  const state = await request("standings");
  const reason = state.status === 404 ? state.problem : state.registration_open === false ? "Registration is closed." : "";
  byId("closed").textContent = reason;
  byId("closed").hidden = !reason;
  for (const field of byId("entry").elements) field.disabled = Boolean(reason);
});
