// The log of a room's events, and the statistics that are counted from them.

import { byId } from "./site.js";
import { cardText, chips, el, signed } from "./table.js";

const MAX_LINES = 400;
export const cardOf = ([rank, suit]) => "23456789TJQKA"[rank - 2] + "scdh"[suit];
const spell = (cards) => cards.map((card) => cardText(cardOf(card))).join(" ");

export class Chronicle {
  constructor() {
    this.stats = JSON.parse(sessionStorage.getItem("stats") ?? "{}");
    this.players = {}; // in this hand
    this.seated = {}; // as the room last listed them
    this.money = {}; // what the log has accounted for, as of the last finished hand
    this.hand = null; // while it is being played: {id, number, lines}
  }

  write(text, className = "") {
    const log = byId("log");
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    const line = log.appendChild(el("div", className, text));
    if (log.children.length > MAX_LINES) log.firstChild.remove();
    if (isAtEnd) log.scrollTop = log.scrollHeight;
    return line;
  }

  note(text, className) {
    this.hand.lines.push(this.write(text, className));
  }

  hearRoom({ event, players }) {
    for (const [id, { name }] of Object.entries(this.seated)) {
      const carried = event === "player-removed" ? ` with ${chips(this.money[id])}` : "";
      if (!players[id]) this.write(`${name} leaves${carried}`);
    }
    for (const { id, name, money, rebuys, faults, last_fault: fault } of Object.values(players)) {
      const before = this.seated[id];
      if (!before) this.write(`${name} ${event === "init" ? "is here" : "sits down"} with ${chips(money)}`);
      else if (rebuys > before.rebuys) this.write(`${name} buys in again for ${chips(money)}`);
      if (!before || rebuys > before.rebuys) this.money[id] = money;
      if (faults > (before?.faults ?? 0)) this.write(`${name} faulted: ${fault}. The server's terminal has the details.`, "bad");
    }
    this.seated = players;
  }

  // After a reconnect the server sends the hand in play again, from its start.
  begin({ game_id: id, number, players, blind_bets: antes = {} }) {
    if (this.hand?.id === id) for (const line of this.hand.lines) line.remove();
    else if (this.hand?.number === number) this.cancel();
    else if (this.hand) this.write(`The end of hand ${this.hand.number} was missed.`);
    const missed = players.filter((each) => each.money !== this.money[each.id]);
    if (missed.length) this.write(`Meanwhile: ${missed.map((each) => `${each.name} ${signed(each.money - this.money[each.id])}`).join(", ")}`);
    for (const each of players) this.money[each.id] = each.money;
    this.hand = { id, number, lines: [] };
    this.players = Object.fromEntries(players.map((each) => [each.id, { ...each, start: each.money }]));
    this.isFirstStreet = true;
    this.note(`Hand ${number}`, "heading");
    for (const [key, ante] of Object.entries(antes)) this.note(`${this.players[key].name} antes ${chips(ante)}`);
  }

  lose() {
    if (this.hand) this.write(`Hand ${this.hand.number} went with the old seat.`, "bad");
    this.hand = null;
    this.seated = {};
  }

  cancel() {
    this.write(`Hand ${this.hand.number} was interrupted, and is void: every chip goes back.`, "bad");
    this.hand = null;
  }

  hear(update) {
    const name = update.player?.name;
    switch (update.event) {
      case "new-game":
        return this.begin(update);
      case "cards-assignment":
        return this.note(`You hold ${spell(update.cards)}`);
      case "bet": {
        const total = update.bets[update.player.id];
        const others = Object.entries(update.bets).some(([id, bet]) => id !== update.player.id && bet);
        if (this.isFirstStreet && update.bet && update.bet_type !== "blind") this.players[update.player.id].chose = true;
        const words = {
          blind: `posts ${chips(total)}`,
          check: "checks",
          call: `calls ${chips(update.bet)}`,
          raise: `${others ? "raises to" : "bets"} ${chips(total)}`,
          "all-in": `is all-in for ${chips(total)}`,
        };
        return this.note(`${name} ${words[update.bet_type]}`);
      }
      case "fold":
      case "dead-player":
        return this.note(`${name} folds${update.fault ? ` (${update.fault})` : ""}`, update.fault && "bad");
      case "cards-change":
        return this.note(`${name} ${update.num_cards ? `changes ${update.num_cards}` : "stands pat"}`);
      case "pots-update":
        this.isFirstStreet = false;
        for (const { player, money } of update.returned) this.note(`${player.name} takes back ${chips(money)}, uncalled`);
        return;
      case "shared-cards":
        return this.note(`Board: ${spell(update.cards)}`);
      case "showdown":
        for (const [id, { cards, score }] of Object.entries(update.players)) {
          this.note(`${this.players[id].name} shows ${spell(cards)}: ${score.name}`);
        }
        return;
      case "winner-designation":
        for (const [id, share] of Object.entries(update.pot.shares)) {
          this.players[id].won = true;
          this.note(`${this.players[id].name} wins ${chips(share)} from ${update.pot.name}`, "win");
        }
        for (const { id, money } of Object.values(update.players)) this.players[id].money = money;
        return;
      case "game-over":
        return update.void ? this.hand && this.cancel() : this.count();
    }
  }

  count() {
    this.hand = null;
    for (const { id, start, money, won, chose } of Object.values(this.players)) {
      const stats = (this.stats[id] ??= { hands: 0, won: 0, chose: 0, net: 0 });
      stats.hands += 1;
      stats.won += won ? 1 : 0;
      stats.chose += chose ? 1 : 0;
      stats.net += money - start;
      this.money[id] = money;
    }
    sessionStorage.setItem("stats", JSON.stringify(this.stats));
  }

  drawStats(players, remove) {
    const row = ({ id, name, bot, leaving, faults }) => {
      const { hands = 0, won = 0, chose = 0, net = 0 } = this.stats[id] ?? {};
      const figures = [hands, won, hands ? `${Math.round((100 * chose) / hands)}%` : "", signed(net)];
      const button = Object.assign(el("button", "", "×"), { onclick: () => remove(id), disabled: leaving });
      button.setAttribute("aria-label", `Remove ${name}`);
      const warning = faults ? el("div", "bad", `${chips(faults)} fault${faults === 1 ? "" : "s"}`) : "";
      const who = Object.assign(el("td", "who", name, warning), { title: name });
      return el("tr", "", who, ...[...figures, bot && remove ? button : ""].map((cell) => el("td", "", cell)));
    };
    byId("stats").replaceChildren(...players.map(row));
  }
}
