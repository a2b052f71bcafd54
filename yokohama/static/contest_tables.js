// The projector's two ways to draw a table. Each seat has a cell of its own, so nothing is covered.

import { cardNode, chips, el, signed } from "./table.js";

const LEAST_SCALE = 0.8; // a name that would have to be smaller gets more lines
const FONT = getComputedStyle(document.body).fontFamily;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

// Text that `fitAll` makes smaller if it is too long for its place.
export const fitted = (className, ...children) => el("div", `fit ${className}`, el("span", "", ...children));

export function widthInEm(text) {
  ruler.font = `100px ${FONT}`;
  return ruler.measureText(text).width / 100;
}

export const needsTwoLines = (name, column) => LEAST_SCALE * widthInEm(name) > column;

// Wrap a node's text, at the largest size from `size` em down at which `frame` holds it.
function shrinkToFit(frame, size, setSize) {
  do setSize(`${size}em`);
  while ((frame.scrollHeight > frame.clientHeight || frame.scrollWidth > frame.clientWidth) && (size *= 0.93) > 0.3);
}

export function fitAll() {
  const lines = [...document.querySelectorAll(".fit")];
  const ratios = lines.map((line) => line.getBoundingClientRect().width / line.firstChild.getBoundingClientRect().width);
  const wrapped = new Set(lines.filter((line, i) => line.matches(".tall") || (line.matches(".large .name") && ratios[i] < LEAST_SCALE)));
  lines.forEach((line, i) => {
    if (ratios[i] < 0.999 && !wrapped.has(line)) line.firstChild.style.fontSize = `${0.97 * ratios[i]}em`;
  });
  for (const line of wrapped) {
    line.classList.add("split");
    shrinkToFit(line, 0.9, (size) => (line.firstChild.style.fontSize = size));
  }
  for (const step of document.querySelectorAll(".step")) {
    // No larger than lets the longest word stay whole, in bold, unless that would be tiny.
    const words = [...step.querySelectorAll("b")].flatMap((each) => each.lastChild.textContent.split(" "));
    const room = step.clientWidth / parseFloat(getComputedStyle(step).fontSize) - 1.6;
    const whole = room / (1.2 * Math.max(...words.map(widthInEm)));
    shrinkToFit(step, Math.min(3, Math.max(1.1, whole)), (size) => step.style.setProperty("--size", size));
  }
}

export const nameIn = (column, name) => fitted(needsTwoLines(name, column) ? "name tall" : "name", name);
const cards = (className, list) => el("div", `cards ${className}`, ...list.map(cardNode));
const purseOf = (seat) => (seat.allIn ? "all-in" : chips(seat.purse));
const title = ({ table, hand }) => el("span", "title", `Table ${table}, hand ${hand}`);
const stakeOf = (seat, net) => (net ? signed(net) : seat.bet ? chips(seat.bet) : "");

function place(seat, ...children) {
  const flags = [seat.turn && "turn", seat.won && "winner", seat.folded && "folded"];
  return el("div", ["place", ...flags.filter(Boolean)].join(" "), ...children);
}

export function largeTable(shown) {
  const { seats, board, pots } = shown.scene;
  const places = seats.map((seat, i) => {
    const purse = fitted("purse", purseOf(seat), seat.badges.includes("D") ? el("span", "dealer", "D") : "");
    const line = el("div", "line", el("span", "stake", stakeOf(seat, shown.net?.[i])), fitted("", seat.note));
    return place(seat, cards("", seat.cards), el("div", "plate", fitted("name", seat.name), purse), line);
  });
  const pot = el("span", "pot", pots.length > 1 ? "Pots " : "Pot ", el("b", "", pots.map(chips).join(" + ")));
  const far = Math.ceil(seats.length / 2);
  const centre = el("div", "centre", title(shown), cards("board", board), pot);
  return el("section", "large", el("div", "side", ...places.slice(0, far)), centre, el("div", "side near", ...places.slice(far)));
}

// `column` is the width for names, in em.
export function smallTable(shown, column) {
  const { seats, board, pots } = shown.scene;
  const pot = fitted("pot-size", "Pot ", el("b", "", chips(pots.reduce((a, b) => a + b, 0))));
  const rows = seats.map((seat, i) => {
    const holding = seat.cards[0] ? cards("", seat.cards) : fitted("purse", purseOf(seat));
    return place(seat, nameIn(column, seat.name), holding, fitted("stake", stakeOf(seat, shown.net?.[i])));
  });
  return el("section", "small", el("header", "", title(shown), cards("", board), pot), ...rows);
}
