// The buttons, slider and keys with which a person moves.

import { byId } from "./site.js";
import { play } from "./sounds.js";
import { cardName, cardNode, chips, el } from "./table.js";

const GUARD_MS = 600; // for which taps are ignored after new buttons appear
const label = (id, text) => (byId(id).firstChild.textContent = text);

export class Controls {
  constructor(send, onChange) {
    this.send = send;
    this.onChange = onChange;
    this.turn = null;
    this.picked = new Set();
    byId("fold").onclick = () => this.bet(-1);
    byId("call").onclick = () => this.bet(this.turn.min_bet);
    byId("raise").onclick = () => this.bet(this.total - this.already);
    byId("change").onclick = () => this.answer({ message_type: "cards-change", cards: [...this.picked] });
    byId("size").oninput = (event) => this.size(event.target.valueAsNumber);
    byId("amount").oninput = (event) => this.size(event.target.valueAsNumber, true);
    byId("amount").onfocus = (event) => event.target.select();
    byId("amount").onkeydown = (event) => {
      if (event.key === "Enter") byId("raise").click();
    };
    for (const button of byId("sizing").querySelectorAll("button")) {
      button.onclick = () => {
        const owed = this.turn.min_bet;
        this.size(this.already + owed + Number(button.dataset.pot) * (this.pot + owed));
      };
    }
    for (const id of ["auto-check", "auto-fold"]) byId(id).onchange = () => this.automate();
    addEventListener("keydown", (event) => this.press(event));
    // A tap counts by when the finger came down. A click from the keyboard has no `detail`.
    const panel = byId("controls");
    panel.addEventListener("pointerdown", () => (this.isTooSoon = Boolean(this.guardTimer)), true);
    panel.addEventListener("click", (event) => {
      if (event.detail && (this.isTooSoon || this.guardTimer) && event.target.closest("button")) event.stopPropagation();
    }, true);
  }

  // Ignore taps for a moment, since one that is on its way was meant for what was there before.
  guard() {
    const mark = (isGuarded) => byId("controls").querySelectorAll("button").forEach((each) => each.setAttribute("aria-disabled", isGuarded));
    clearTimeout(this.guardTimer);
    this.isTooSoon = true;
    mark(true);
    this.guardTimer = setTimeout(() => {
      this.guardTimer = null;
      mark(false);
    }, GUARD_MS);
  }

  ask(turn, cards, pot) {
    const isRepeat = this.turn?.action === turn.action; // as when somebody else leaves
    const isSameOffer = isRepeat && this.turn.min_bet === turn.min_bet;
    Object.assign(this, { turn, pot });
    if (!isRepeat) this.picked.clear();
    if (this.automate()) return;
    if (!isRepeat) play("turn");
    if (turn.action === "bet") {
      // The protocol counts chips added. People think in totals.
      this.already = turn.bets[turn.player.id];
      const range = { min: this.already + turn.min_raise, max: this.already + turn.max_bet };
      for (const id of ["size", "amount"]) Object.assign(byId(id), range);
      label("call", turn.min_bet ? `Call ${chips(turn.min_bet)}` : "Check");
      isRepeat ? this.size(byId("amount").valueAsNumber, true) : this.size(0);
    } else {
      byId("picks").replaceChildren(...cards.map((card, at) => this.pickButton(card, at)));
      this.pick(null);
    }
    if (!isSameOffer || turn.action !== "bet") this.guard();
    this.show();
  }

  pickButton(card, at) {
    const button = el("button", "", cardNode(card));
    button.setAttribute("aria-label", `Change the ${cardName(card)}`);
    button.onclick = () => this.pick(at);
    return button;
  }

  pick(at) {
    if (this.turn?.action !== "cards-change") return;
    if (at !== null && !this.picked.delete(at) && this.picked.size < this.turn.max_cards) this.picked.add(at);
    [...byId("picks").children].forEach((button, i) => button.setAttribute("aria-pressed", this.picked.has(i)));
    label("change", this.picked.size ? `Change ${this.picked.size}` : "Stand pat");
    this.onChange();
  }

  size(wanted, isTyping = false) {
    const { min, max } = byId("size");
    this.total = Math.round(Math.max(min, Math.min(wanted || 0, max)));
    byId("size").value = this.total;
    if (!isTyping) byId("amount").value = this.total;
    this.isInRange = !isTyping || wanted === this.total; // never play an amount that was not typed
    byId("amount").setAttribute("aria-invalid", !this.isInRange);
    const verb = this.total - this.already === this.turn.player.money ? "All-in" : this.already + this.turn.min_bet ? "Raise to" : "Bet";
    label("raise", !this.canRaise ? "Raise" : this.isInRange ? `${verb} ${chips(this.total)}` : `${chips(+min)} to ${chips(+max)}`);
    this.show();
  }

  get canRaise() {
    return this.turn.max_bet > this.turn.min_bet;
  }

  automate() {
    if (this.turn?.action !== "bet") return false;
    const folds = byId("auto-fold").checked;
    if (!(folds || (byId("auto-check").checked && !this.turn.min_bet))) return false;
    this.bet(this.turn.min_bet ? -1 : 0);
    return true;
  }

  newHand() {
    byId("auto-check").checked = byId("auto-fold").checked = false;
  }

  bet(bet) {
    this.answer({ message_type: "bet", bet });
  }

  answer(message) {
    this.send(message);
    this.end();
  }

  end() {
    this.turn = null;
    this.picked.clear();
    this.show();
    this.onChange();
  }

  show() {
    const isBetting = this.turn?.action === "bet";
    byId("moves").hidden = !isBetting;
    byId("sizing").hidden = !(isBetting && this.canRaise);
    byId("raise").disabled = byId("sizing").hidden || !this.isInRange;
    byId("exchange").hidden = byId("picks").hidden = this.turn?.action !== "cards-change";
  }

  press(event) {
    if (!this.turn || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const key = event.key.toLowerCase();
    if (event.target.matches("select, [type=text]") || (event.target === byId("amount") && !/^[fcr]$/.test(key))) return;
    if (/^[afcr]$/.test(key)) event.preventDefault(); // or Firefox types it into the amount
    const sizes = byId("sizing").querySelectorAll("button");
    if (this.turn.action === "cards-change") {
      if (key === "d") byId("change").click();
      else if (/^[1-5]$/.test(key)) this.pick(key - 1);
    } else if (/^[1-4]$/.test(key)) {
      sizes[key - 1].click();
    } else if (key === "a") {
      byId("amount").focus();
    } else {
      byId({ f: "fold", c: "call", r: "raise" }[key])?.click();
    }
  }
}
