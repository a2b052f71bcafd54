// The log of a room's events, and the statistics that are counted from them.

import { byId } from "./site.js";
import { cardText, chips, el } from "./table.js";

const MAX_LINES = 400;
export const cardOf = ([rank, suit]) => "23456789TJQKA"[rank - 2] + "scdh"[suit];
const spell = (cards) => cards.map((card) => cardText(cardOf(card))).join(" ");

export class Chronicle {
  constructor() {
    this.stats = JSON.parse(sessionStorage.getItem("stats") ?? "{}");
    this.players = {};
  }

  write(text, className = "") {
    const log = byId("log");
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.append(el("div", className, text));
    if (log.children.length > MAX_LINES) log.firstChild.remove();
    if (isAtEnd) log.scrollTop = log.scrollHeight;
  }

  hear(update) {
    const name = update.player?.name;
    switch (update.event) {
      case "new-game":
        this.players = Object.fromEntries(update.players.map((each) => [each.id, { ...each, start: each.money }]));
        this.isFirstStreet = true;
        return this.write(`Hand ${update.number}`, "heading");
      case "cards-assignment":
        return this.write(`You hold ${spell(update.cards)}`);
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
        return this.write(`${name} ${words[update.bet_type]}`);
      }
      case "fold":
      case "dead-player":
        return this.write(`${name} folds`);
      case "cards-change":
        return this.write(`${name} ${update.num_cards ? `changes ${update.num_cards}` : "stands pat"}`);
      case "pots-update":
        this.isFirstStreet = false;
        return;
      case "shared-cards":
        return this.write(`Board: ${spell(update.cards)}`);
      case "showdown":
        for (const [id, { cards, score }] of Object.entries(update.players)) {
          this.write(`${this.players[id].name} shows ${spell(cards)}: ${score.name}`);
        }
        return;
      case "winner-designation":
        for (const [id, share] of Object.entries(update.pot.shares)) {
          this.players[id].won = true;
          this.write(`${this.players[id].name} wins ${chips(share)}`, "win");
        }
        for (const { id, money } of Object.values(update.players)) this.players[id].money = money;
        return;
      case "game-over":
        return update.void ? this.write("The hand was interrupted, and does not count.") : this.count();
    }
  }

  count() {
    for (const { id, start, money, won, chose } of Object.values(this.players)) {
      const stats = (this.stats[id] ??= { hands: 0, won: 0, chose: 0, net: 0 });
      stats.hands += 1;
      stats.won += won ? 1 : 0;
      stats.chose += chose ? 1 : 0;
      stats.net += money - start;
    }
    sessionStorage.setItem("stats", JSON.stringify(this.stats));
  }

  drawStats(players, remove) {
    const row = ({ id, name, bot, leaving }) => {
      const { hands = 0, won = 0, chose = 0, net = 0 } = this.stats[id] ?? {};
      const figures = [hands, won, hands ? `${Math.round((100 * chose) / hands)}%` : "", (net > 0 ? "+" : "") + chips(net)];
      const button = Object.assign(el("button", "", "×"), { onclick: () => remove(id), disabled: leaving });
      button.setAttribute("aria-label", `Remove ${name}`);
      const who = Object.assign(el("td", "who", name), { title: name });
      return el("tr", "", who, ...[...figures, bot && remove ? button : ""].map((cell) => el("td", "", cell)));
    };
    byId("stats").replaceChildren(...players.map(row));
  }
}
