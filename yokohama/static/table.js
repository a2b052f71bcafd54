// Draws a poker table. The report's replay, the contest page and the rooms all use it.
// Whatever a player wrote reaches the page as text nodes, never as markup.

const SUITS = { s: ["♠", "spades"], h: ["♥", "hearts"], d: ["♦", "diamonds"], c: ["♣", "clubs"] };
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

export function el(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export const chips = (amount) => amount.toLocaleString("en-US");
export const signed = (amount) => (amount > 0 ? "+" : "") + chips(amount);
export const cardName = (card) => `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]][1]}`;
export const cardText = (card) => card[0].replace("T", "10") + SUITS[card[1]][0];

// A card such as "Ah", or null for one face down.
export function cardNode(card) {
  const node = card
    ? el("span", `card suit-${card[1]}`, el("b", "", card[0].replace("T", "10")), el("i", "", `${SUITS[card[1]][0]}\ufe0e`))
    : el("span", "card back");
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", card ? cardName(card) : "face-down card");
  return node;
}

// Only the cards that changed are replaced, so that only they are animated.
function setCards(holder, cards) {
  while (holder.children.length > cards.length) holder.lastChild.remove();
  cards.forEach((card, i) => {
    const old = holder.children[i];
    if (old?.dataset.card === String(card)) return;
    const node = cardNode(card);
    node.dataset.card = card;
    old ? old.replaceWith(node) : holder.append(node);
  });
  holder.dataset.count = cards.length;
}

class SeatView {
  constructor() {
    this.cards = el("div", "cards");
    this.name = el("div", "name");
    this.purse = el("div", "purse");
    this.note = el("div", "note");
    this.badges = el("div", "badges");
    this.clock = el("div", "clock");
    this.bet = el("div", "bet");
    const plate = el("div", "plate", this.name, this.purse, this.badges, this.clock);
    this.node = el("div", "seat", this.cards, plate, this.note, this.bet);
    this.node.setAttribute("role", "group");
  }

  draw(seat, angle, isHero) {
    // Pushed out from an ellipse towards the corners, which spaces the seats more evenly.
    const bulge = (t) => Math.sign(t) * Math.abs(t) ** 0.8;
    this.node.style.setProperty("--x", bulge(-Math.sin(angle)).toFixed(3));
    this.node.style.setProperty("--y", bulge(Math.cos(angle)).toFixed(3));
    const flags = { empty: !seat, hero: isHero, turn: seat?.turn, winner: seat?.won, folded: seat?.folded };
    for (const [flag, on] of Object.entries(flags)) this.node.classList.toggle(flag, Boolean(on));
    this.node.setAttribute("aria-label", seat ? seat.name + (seat.turn ? ", to act" : "") : "Empty seat");
    this.name.textContent = this.name.title = seat?.name ?? "";
    this.purse.textContent = !seat ? "empty" : seat.allIn ? "all-in" : chips(seat.purse);
    this.note.textContent = seat?.note ?? "";
    this.bet.textContent = seat?.bet ? chips(seat.bet) : "";
    this.badges.replaceChildren(...(seat?.badges ?? []).map((text) => el("span", `badge badge-${text}`, text)));
    setCards(this.cards, seat?.cards ?? []);
  }
}

export class TableView {
  constructor(holder) {
    this.seats = [];
    this.board = el("div", "cards board");
    this.board.setAttribute("role", "group");
    this.board.setAttribute("aria-label", "Board");
    this.pots = el("div", "pots");
    this.caption = el("div", "caption");
    this.node = el("div", "table", el("div", "felt"), el("div", "middle", this.pots, this.board, this.caption));
    holder.append(el("div", "table-frame", this.node));
  }

  // A seat is null, or {name, purse, bet, cards, badges, note, turn, folded, allIn, won}.
  // `hero` is the index of the seat to draw nearest the viewer.
  draw({ seats, board = [], pots = [], caption = "", hero = -1 }) {
    while (this.seats.length > seats.length) this.seats.pop().node.remove();
    while (this.seats.length < seats.length) {
      this.seats.push(new SeatView());
      this.node.append(this.seats.at(-1).node);
    }
    seats.forEach((seat, i) => {
      this.seats[i].draw(seat, (2 * Math.PI * (i - Math.max(hero, 0))) / seats.length, i === hero);
    });
    setCards(this.board, board);
    const label = (i) => (pots.length === 1 ? "Pot" : i ? "Side" : "Main");
    this.pots.replaceChildren(...pots.map((pot, i) => el("span", "pot", `${label(i)} `, el("b", "", chips(pot)))));
    this.caption.textContent = caption;
  }

  // How much of the turn is left, from 1 to 0.
  countDown(fraction) {
    this.node.style.setProperty("--left", fraction.toFixed(3));
  }
}
