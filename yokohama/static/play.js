// The table page: the connection to a room, and what is drawn from it.

import { Chronicle, cardOf } from "./chronicle.js";
import { Controls } from "./controls.js";
import { GAME_NAMES, byId, request } from "./site.js";
import { play, sound } from "./sounds.js";
import { TableView, chips, el } from "./table.js";

const query = new URLSearchParams(location.search);
const game = Object.hasOwn(GAME_NAMES, query.get("game")) ? query.get("game") : "texas-holdem";
const isWatching = query.has("watch");
const view = new TableView(byId("table"));
const chronicle = new Chronicle();
const controls = new Controls((message) => socket.send(JSON.stringify(message)), draw);
let socket, me, room, hand;
let trouble = "Connecting…";
let isDismissed = false;

function connect() {
  const options = new URLSearchParams({ scene: 1, ...(isWatching && { watch: query.get("watch") }) });
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/poker/${game}?${options}`);
  socket.onmessage = ({ data }) => {
    receive(JSON.parse(data));
    draw();
  };
  socket.onclose = () => {
    trouble = isDismissed ? "You are not at a table. Leave, or reload to sit down." : "Reconnecting…";
    controls.end();
    if (!isDismissed) setTimeout(connect, 1000);
  };
}

function complain(text) {
  Object.assign(byId("problem"), { textContent: text, hidden: !text });
}

function receive(message) {
  switch (message.message_type) {
    case "connect":
      [me, hand, trouble] = [message.player.id, null, ""];
      return complain("");
    case "disconnect":
      isDismissed = true;
      return;
    case "error":
      return complain(message.error);
    case "room-update":
      room = message;
      if (message.event === "player-added") chronicle.write(`${message.players[message.player_id].name} sits down`);
      if (message.event === "player-removed") chronicle.write(`${message.name} leaves`);
      return drawPlayers();
    case "game-update":
      return follow(message);
  }
}

function follow(update) {
  chronicle.hear(update);
  if (update.event === "new-game") {
    hand = { cards: [], shown: {}, wins: [] };
    controls.newHand();
  }
  hand.scene = update.scene ?? hand.scene;
  hand.name = update.score?.name ?? hand.name;
  if (update.event !== "cards-assignment") {
    hand.turn = null;
    if (controls.turn) controls.end();
  }
  switch (update.event) {
    case "cards-assignment":
      hand.cards = update.cards.map(cardOf);
      return play("cards");
    case "shared-cards":
    case "fold":
      return play("cards");
    case "bet":
      return play(update.bet ? "chips" : "knock");
    case "player-action":
      hand.turn = { ...update, ends: performance.now() + 1000 * update.seconds_left };
      if (update.player.id === me) controls.ask(update, hand.cards, hand.scene.pots.reduce((a, b) => a + b, 0));
      return;
    case "winner-designation":
      for (const [id, share] of Object.entries(update.pot.shares)) hand.wins.push([update.players[id].name, share]);
      return play(update.pot.winner_ids.includes(me) ? "win" : "chips");
    case "game-over":
      hand.isOver = true;
      if (update.void) hand = null;
      return drawPlayers();
  }
}

async function seatAction(action, bot = "") {
  const reply = await request("/seat", { action, bot });
  complain(reply.problem ?? reply.message);
}

function drawPlayers() {
  chronicle.drawStats(Object.values(room.players), isWatching ? null : (id) => seatAction("remove-bot", id));
  byId("add-bot").disabled = !room.player_ids.includes(null);
}

function seatOf(id) {
  if (!id) return null;
  const player = room.players[id];
  const dealt = hand?.scene?.seats[hand.scene.ids.indexOf(id)];
  if (!dealt) return { name: player.name, purse: player.money, folded: player.sitting_out, note: player.sitting_out ? "sitting out" : "" };
  return { ...dealt, ...(id === me && { cards: hand.cards }), ...(hand.isOver && { purse: player.money }) };
}

function result() {
  const totals = new Map();
  for (const [name, share] of hand?.wins ?? []) totals.set(name, (totals.get(name) ?? 0) + share);
  return [...totals].map(([name, total]) => `${name} wins ${chips(total)}`).join("\n");
}

function status(own) {
  if (trouble) return trouble;
  if (controls.turn) return controls.turn.action === "bet" ? "Your turn" : "Pick cards to change";
  if (own?.sitting_out) return own.money ? "You missed two turns, and are sitting out." : "You are out of chips.";
  if (hand?.turn) return `Waiting for ${hand.turn.player.name}`;
  const ready = Object.values(room.players).filter((each) => !each.sitting_out).length;
  if (ready < 2) return isWatching ? "Waiting for players" : "Add a bot, or invite a friend.";
  return hand && !hand.isOver ? "Dealing" : "The next hand is coming";
}

function draw() {
  const own = room?.players[me];
  const text = room ? status(own) : trouble;
  if (byId("status").textContent !== text) byId("status").textContent = text;
  if (!room) return;
  const { board, pots } = hand?.scene ?? {};
  view.draw({ seats: room.player_ids.map(seatOf), board, pots, caption: result(), hero: room.player_ids.indexOf(me) });
  document.querySelectorAll(".hero .card").forEach((card, at) => {
    card.classList.toggle("picked", controls.picked.has(at));
    card.onclick = () => controls.pick(at);
  });
  const isIn = Boolean(hand?.cards.length) && !seatOf(own && me)?.folded;
  byId("hand-name").textContent = isIn ? hand.name : "";
  byId("auto").hidden = !isIn || Boolean(hand.isOver || controls.turn);
  byId("sit-in").hidden = !own?.sitting_out;
  byId("title").textContent = `${room.room_id} · ${GAME_NAMES[game]}`;
  document.title = `${controls.turn ? "Your turn · " : ""}Yokohama`;
}

setInterval(() => {
  const left = hand?.turn ? Math.max(0, hand.turn.ends - performance.now()) / 1000 : 0;
  view.countDown(left && left / hand.turn.timeout);
  byId("seconds").textContent = left ? `${Math.ceil(left)} s` : "";
}, 100);

byId("mute").setAttribute("aria-pressed", sound.muted);
byId("mute").onclick = ({ target }) => {
  localStorage.setItem("muted", (sound.muted = !sound.muted));
  target.setAttribute("aria-pressed", sound.muted);
};
byId("leave").onclick = () => {
  isDismissed = true;
  sessionStorage.removeItem("stats");
  if (socket.readyState !== WebSocket.OPEN) return location.assign("/");
  socket.onclose = () => location.assign("/");
  socket.send(JSON.stringify({ message_type: "disconnect" }));
};
byId("invite").onclick = () => {
  const link = `${location.origin}/?${new URLSearchParams({ game, room: room?.room_id ?? "" })}`;
  navigator.clipboard?.writeText(link).catch(() => {});
  chronicle.write(`Send this link to a friend: ${link}`, "win");
  byId("log").scrollIntoView({ block: "nearest" });
};
byId("sit-in").onclick = () => seatAction("sit-in");
byId("add-bot").onclick = () => seatAction("add-bot", byId("menu").value);

connect();
if (!isWatching) {
  const { bots = [] } = await request("/rooms");
  byId("menu").append(...bots.map((name) => el("option", "", name)));
  byId("bots").hidden = !bots.length;
}
