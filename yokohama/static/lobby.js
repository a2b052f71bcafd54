import { GAME_NAMES, byId, repeatedly, request, seat, watchLink } from "./site.js";
import { chips, el } from "./table.js";

const form = byId("join");
const fields = form.elements;
const invited = new URLSearchParams(location.search);
fields.name.value = localStorage.getItem("name") ?? "";
fields["room-id"].value = invited.get("room") ?? "";
if (Object.hasOwn(GAME_NAMES, invited.get("game"))) fields.game.value = invited.get("game");

const roomName = () => fields["room-id"].value.trim();
const seatsOf = (room) => `${GAME_NAMES[room.game_type]}, ${room.seats.filter(Boolean).length} of ${room.seats.length} seats`;
const button = (text, onclick) => Object.assign(el("button", "primary", text), { type: "button", onclick });
const row = (text, control) => el("div", "row", el("span", "grow", text), control);

// Rows are replaced only when their words change, so that the focus and a click are not lost.
function list(id, rows, section = id) {
  const words = (nodes) => JSON.stringify([...nodes].map((each) => each.textContent));
  if (words(rows) !== words(byId(id).children)) byId(id).replaceChildren(...rows);
  byId(section).hidden = !rows.length;
}

function goToTable(tab, game, room = null) {
  seat.set({ tab, game, room, asked: room ?? roomName() });
  location.href = `play?game=${game}`;
}

function keptRow({ tab, name, money, id, game_type: game }) {
  return row(`${name}, with ${chips(money)} chips, in ${id} (${GAME_NAMES[game]})`, button("Return to your seat", () => goToTable(tab, game, id)));
}

// What a visitor should know of the room that they have named.
function hints(named) {
  const chosen = named.find((room) => room.game_type === fields.game.value);
  if (chosen) return chosen.seats.every((each) => each && !each.away) ? [row(`${chosen.id} is full.`, watchLink(chosen.game_type, chosen.id))] : [];
  return named.map((room) => {
    const join = () => {
      fields.game.value = room.game_type;
      form.requestSubmit();
    };
    return row(`${room.id} already plays ${seatsOf(room)}. With this game, you would open a separate room.`, button("Join them", join));
  });
}

async function refresh() {
  const name = roomName();
  const { rooms, kept, named, problem } = await request(`rooms?${new URLSearchParams({ name })}`);
  Object.assign(byId("offline"), { textContent: problem ?? "", hidden: !problem });
  if (problem) return [];
  list("rooms", rooms.map((room) => row(seatsOf(room), watchLink(room.game_type, room.id))), "public");
  list("seats", kept.map(keptRow), "kept");
  if (name === roomName()) list("hints", hints(named));
  return named;
}

form.oninput = ({ target }) => {
  byId("problem").textContent = "";
  if (target !== fields.name) refresh();
};
form.onsubmit = async (event) => {
  event.preventDefault();
  const wasTold = !byId("hints").hidden;
  const named = roomName() ? await refresh() : [];
  if (!wasTold && named.length && !named.some((room) => room.game_type === fields.game.value)) return;
  // Always a new cookie, so that a seat which is being kept is not given up.
  const tab = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  const { problem } = await request(`join?tab=${tab}`, new FormData(form));
  byId("problem").textContent = problem ?? "";
  localStorage.setItem("name", fields.name.value);
  if (!problem) goToTable(tab, fields.game.value);
};

byId("watch").onclick = async () => {
  if (!roomName()) return void (byId("problem").textContent = "Type the name of the room to watch.");
  const games = (await refresh()).map((room) => room.game_type);
  location.href = watchLink(games.length === 1 ? games[0] : fields.game.value, roomName()).href;
};

repeatedly(2000, refresh);
