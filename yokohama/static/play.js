// The table page: the connection to a room, and what is drawn from it.

import { Chronicle, cardOf } from "./chronicle.js";
import { Connection } from "./connection.js";
import { Controls } from "./controls.js";
import { GAME_NAMES, byId, repeatedly, request, seat, watchLink } from "./site.js";
import { play, sound } from "./sounds.js";
import { TableView, chips, el } from "./table.js";

const query = new URLSearchParams(location.search);
const game = Object.hasOwn(GAME_NAMES, query.get("game")) ? query.get("game") : "texas-holdem";
const isWatching = query.has("watch");
if (!isWatching) {
  await seat.dropIfCopied();
  seat.claim();
}
const tab = new URLSearchParams({ tab: seat.get()?.tab ?? "" });
const view = new TableView(byId("table"));
const chronicle = new Chronicle();
const controls = new Controls(answer, draw);
const NOTICE_MS = 10_000;
let me, room, hand, noticeTimer;
let unconfirmed; // the id of the hand in which we have sent a move that has had no effect yet
let wasLost; // what that was when we reconnected
let trouble = "Connecting…";
let isStalled = false; // the web server answers, but the services behind it do not

const lobbyFor = (name, itsGame = game) => new URL(`./?${new URLSearchParams({ game: itsGame, room: name ?? "" })}`, location.href).href;

const options = new URLSearchParams({ scene: 1, ping: 1, ...(isWatching && { watch: query.get("watch") }) });
const address = new URL(`poker/${game}?${options}&${tab}`, location.href).href.replace("http", "ws");
const connection = new Connection(address, receive, () => {
  const ended = isWatching ? "There is nothing to watch: the room is empty." : "You are not at a table. Leave, or reload to sit down.";
  trouble = connection.isEnded ? ended : "Reconnecting…";
  if (hand) hand.turn = null;
  controls.end();
});

function answer(message) {
  unconfirmed = hand.id;
  connection.send(message);
  complain("");
}

// Beside the status: a link to another room, or nothing.
function offer(...nodes) {
  byId("elsewhere").replaceChildren(...nodes);
  byId("elsewhere").hidden = !nodes.length;
}

// Friends who chose different games under one name are in different rooms.
async function lookForNamesake() {
  const isAlone = () => room && !isWatching && !trouble && !room.can_deal && !room.players[me]?.sitting_out;
  const { named = [] } = isAlone() ? await request(`rooms?${new URLSearchParams({ name: room.room_id })}`) : {};
  const other = isAlone() && named.find((each) => each.game_type !== game);
  if (!other) return room && offer();
  const link = Object.assign(el("a", "", "Go there"), { href: lobbyFor(other.id, other.game_type) });
  if (byId("elsewhere").hidden) offer(`Another room of this name plays ${GAME_NAMES[other.game_type]}. `, link);
}

// A notice goes after a while, unless it says why there is no table.
function complain(text) {
  Object.assign(byId("problem"), { textContent: text, hidden: !text });
  clearTimeout(noticeTimer);
  noticeTimer = text && setTimeout(() => connection.isEnded || complain(""), NOTICE_MS);
}

function welcome({ seat: kind, player }) {
  const news = {
    kept: "You were away. Your seat and chips were kept, and no new hand was dealt to you.",
    new: seat.get()?.room && `Your seat is gone: you were away too long, or the server was restarted. This is a new one, with ${chips(player.money)} chips.`,
  }[kind];
  complain(news ?? "");
  if (kind === "new") chronicle.lose();
  if (news) chronicle.write(news, "bad");
}

// The address then names the room, so that it is an invitation in any other tab.
function remember(name) {
  if (isWatching || (seat.get()?.room === name && location.search.includes("room="))) return;
  seat.set({ ...seat.get(), tab: tab.get("tab"), game, room: name });
  history.replaceState(null, "", `?${new URLSearchParams({ game, room: name })}`);
}

function receive(message) {
  switch (message.message_type) {
    case "ping":
      if (isStalled === !message.healthy) return;
      isStalled = !message.healthy;
      break;
    case "connect":
      [me, hand, trouble, wasLost] = [message.player.id, null, "", unconfirmed];
      welcome(message);
      break;
    case "error":
      if (message.status === 403) return location.replace(lobbyFor(query.get("room")));
      if (message.status === 409 && seat.get()?.asked) offer(watchLink(game, seat.get().asked));
      complain(message.error);
      break;
    case "room-update":
      room = message;
      remember(room.room_id);
      chronicle.hearRoom(message);
      drawPlayers();
      break;
    case "game-update":
      follow(message);
  }
  draw();
}

function follow(update) {
  chronicle.hear(update);
  if (update.event === "new-game") {
    hand = { id: update.game_id, cards: [], wins: [] };
    controls.newHand();
  }
  if (update.scene) {
    if (wasLost === hand.id && update.event === "player-action" && update.player.id === me) complain("The connection was lost, and it is your turn: check that your last move was played.");
    hand.scene = update.scene;
    unconfirmed = wasLost = null;
  }
  hand.name = update.score?.name ?? hand.name;
  // Another player's leaving does not end our turn: the question that follows repeats it.
  const isAside = update.event === "dead-player" || (update.event === "player-action" && update.player.id === me);
  if (update.event !== "cards-assignment" && !isAside) {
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
  const reply = await request(`seat?${tab}`, { action, bot });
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
  const hasRebought = dealt && hand.isOver && !player.bot && !dealt.purse && player.money;
  const note = player.away ? "away" : player.sitting_out ? "sitting out" : "";
  if (!dealt || hasRebought) return { name: player.name, purse: player.money, folded: player.sitting_out, note };
  return { ...dealt, ...(id === me && { cards: hand.cards }), ...(player.away && { note }) };
}

function result() {
  const totals = new Map();
  for (const [name, share] of hand?.wins ?? []) totals.set(name, (totals.get(name) ?? 0) + share);
  return [...totals].map(([name, total]) => `${name} wins ${chips(total)}`).join("\n");
}

function whyNoHand() {
  const why = (each) => (each.away ? "is away" : each.money ? "is sitting out" : "is out of chips");
  const absent = Object.values(room.players).filter((each) => each.sitting_out);
  const who = absent.length > 1 ? "The others are sitting out. " : absent.map((each) => `${each.name} ${why(each)}. `).join("");
  return who + (isWatching ? "Waiting for players" : "Add a bot, or invite a friend.");
}

function status(own) {
  if (trouble) return trouble;
  if (isStalled) return "The server is not answering. Waiting for it…";
  if (controls.turn) return controls.turn.action === "bet" ? "Your turn" : `Pick up to ${controls.turn.max_cards} cards to change`;
  if (own?.sitting_out) return own.money ? "You missed two turns, and are sitting out." : "You are out of chips.";
  if (hand?.turn) return hand.turn.player.id === me ? "Sending your move…" : `Waiting for ${hand.turn.player.name}`;
  if (hand && !hand.isOver) return "Dealing";
  return room.can_deal ? "The next hand is coming" : whyNoHand();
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
  byId("auto").hidden = !isIn || Boolean(hand.isOver || controls.turn || trouble || own?.sitting_out);
  const canSitIn = Boolean(own?.sitting_out) && !trouble && !controls.turn;
  if (canSitIn && byId("sit-in").hidden) controls.guard();
  Object.assign(byId("sit-in"), { hidden: !canSitIn, textContent: own?.money ? "Sit down again" : "Sit down again, with new chips" });
  if (room.can_deal || canSitIn) offer();
  byId("to-bots").hidden = !own || room.can_deal || Boolean(hand && !hand.isOver);
  byId("title").textContent = `${room.room_id} · ${GAME_NAMES[game]}`;
  document.title = `${controls.turn ? "Your turn · " : ""}Yokohama`;
}

setInterval(() => {
  const left = hand?.turn ? Math.max(0, hand.turn.ends - performance.now()) / 1000 : 0;
  view.countDown(left && left / hand.turn.timeout);
  const text = left ? `${Math.ceil(left)} s` : "";
  if (byId("seconds").textContent !== text) byId("seconds").textContent = text;
}, 250);

byId("mute").setAttribute("aria-pressed", sound.muted);
byId("mute").onclick = ({ target }) => {
  localStorage.setItem("muted", (sound.muted = !sound.muted));
  target.setAttribute("aria-pressed", sound.muted);
};
byId("leave").onclick = () => {
  sessionStorage.removeItem("stats");
  if (!isWatching) seat.set({ ...seat.get(), room: null });
  connection.leave(() => location.assign("./"));
};
function showInvitation(isShown) {
  byId("invitation").hidden = !isShown;
  byId("invite").setAttribute("aria-expanded", isShown);
  if (!isShown) return;
  byId("link").value = lobbyFor(room?.room_id);
  byId("link").select();
  navigator.clipboard?.writeText(byId("link").value).catch(() => {});
}
byId("invite").onclick = () => showInvitation(byId("invitation").hidden);
addEventListener("click", ({ target }) => target.closest("#invite, #invitation") || showInvitation(false));
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") showInvitation(false);
});
byId("sit-in").onclick = () => seatAction("sit-in");
byId("add-bot").onclick = () => seatAction("add-bot", byId("menu").value);

// Connecting to another room or game would give up this tab's seat, so that goes by the lobby.
const isElsewhere = (query.has("room") && query.get("room") !== seat.get()?.room) || game !== (seat.get()?.game ?? game);
if (isElsewhere && !isWatching) location.replace(lobbyFor(query.get("room")));
else connection.open();
if (!isWatching && !isElsewhere) {
  repeatedly(3000, async () => {
    if (byId("bots").hidden) {
      const { bots = [] } = await request("rooms");
      byId("menu").append(...bots.map((name) => el("option", "", name)));
      byId("bots").hidden = !bots.length;
    }
    await lookForNamesake();
  });
}
