// Shows `facts`, which page.py writes. A point is a node, a board and both players' reach.
const RANKS = [..."AKQJT98765432"];
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const DECK = RANKS.toReversed().flatMap((rank) => Object.keys(SUITS).map((suit) => rank + suit));
const PLAYERS = ["First", "Second"];

const packed = Uint8Array.from(atob(facts.chances), (letter) => letter.charCodeAt(0));
const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
const numbers = new Uint8Array(await new Response(stream).arrayBuffer());

const line = [{ name: "Start", node: 0, board: facts.board, reach: facts.weights }];
let chosenKind = null;
let chosenPlayer = null;

const sum = (list) => list.reduce((total, each) => total + each, 0);
const percent = (share) => `${(100 * share).toFixed(share > 0.0005 && share < 0.095 ? 1 : 0)}%`;
const chips = (amount) => amount.toLocaleString("en", { maximumFractionDigits: 1 });
const fill = (id, ...children) => document.getElementById(id).replaceChildren(...children);
const cardOf = (card) => make("span", { className: card[1] }, card[0] + SUITS[card[1]]);
const kindOf = ([a, b]) => a[0] + b[0] + (a[0] === b[0] ? "" : a[1] === b[1] ? "s" : "o");
const KINDS = Map.groupBy(DECK.flatMap((high, at) => DECK.slice(0, at).map((low) => [high, low])), kindOf);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(id, act, properties, ...children) {
  const onclick = () => {
    act();
    show();
    (document.getElementById(id) ?? document.querySelector("#line :last-child")).focus();
  };
  return make("button", { id, onclick, ...properties }, ...children);
}

function go(point) {
  line.push({ ...line.at(-1), ...point });
  chosenPlayer = null;
}

function colourOf(names, move) {
  const firstBet = names[0] === "fold" ? 2 : 1;
  if (move < firstBet) return names[move] === "fold" ? "#9cc3e6" : "#8fd3ae";
  const size = (move - firstBet + 1) / (names.length - firstBet);
  return `hsl(${58 - 62 * size} 90% ${80 - 14 * size}%)`;
}

// By move and hand.
function chancesAt({ node, board }) {
  let number = 0;
  for (let size = facts.board.length; size < board.length; size++) {
    const left = DECK.filter((card) => !board.slice(0, size).includes(card));
    number = number * left.length + left.indexOf(board[size]);
  }
  const { start, size } = facts.streets[board.length - facts.board.length];
  const { place, names } = facts.nodes[node];
  const hands = facts.hands[facts.actor[node]];
  const at = (move, hand) => numbers[start + number * size + place + move * hands.length + hand];
  const totals = hands.map((_, hand) => sum(names.map((_, move) => at(move, hand))));
  return names.map((_, move) => totals.map((total, hand) => at(move, hand) / total));
}

// Each hand's reach, times the part of the other range that it does not block.
function likelihoods({ reach }, player) {
  const held = {};
  facts.hands[1 - player].forEach((cards, hand) => {
    for (const key of [...cards, cards.join("")]) held[key] = (held[key] ?? 0) + reach[1 - player][hand];
  });
  const total = sum(reach[1 - player]);
  return facts.hands[player].map(([a, b], hand) => {
    const met = total - (held[a] ?? 0) - (held[b] ?? 0) + (held[a + b] ?? 0);
    return reach[player][hand] * (total ? Math.max(0, met) : 1);
  });
}

function moveButtons(point, chances) {
  const { first, names } = facts.nodes[point.node];
  const actor = facts.actor[point.node];
  const likely = likelihoods(point, actor);
  return names.map((name, move) => {
    const share = sum(likely.map((each, hand) => each * chances[move][hand])) / sum(likely);
    const reach = point.reach.with(actor, point.reach[actor].map((r, hand) => r * chances[move][hand]));
    const act = () => go({ name: `${PLAYERS[actor]}: ${name}`, node: first + move, reach });
    const style = `background: ${colourOf(names, move)}`;
    return button(`move-${move}`, act, { style }, name, make("b", {}, share >= 0 ? percent(share) : "–"));
  });
}

function cardButtons(point) {
  return [..."shdc"].flatMap((suit) => RANKS.map((rank) => {
    const card = rank + suit;
    const reach = point.reach.map((own, player) =>
      own.map((each, hand) => (facts.hands[player][hand].includes(card) ? 0 : each)));
    const act = () => go({ name: cardOf(card), board: [...point.board, card], reach });
    return button(`card-${card}`, act, { disabled: point.board.includes(card) }, cardOf(card));
  }));
}

function cell(kind, hands, point, player, chances) {
  const weight = sum(hands.map((hand) => point.reach[player][hand]));
  let background = "#c5c9d1";
  if (chances && weight) {
    let edge = 0;
    const stripes = chances.map((byHand, move) => {
      const from = edge;
      edge += (100 * sum(hands.map((hand) => point.reach[player][hand] * byHand[hand]))) / weight;
      return `${colourOf(facts.nodes[point.node].names, move)} ${from}% ${edge}%`;
    });
    background = `linear-gradient(to right, ${stripes})`;
  }
  const ways = KINDS.get(kind).filter((cards) => !cards.some((card) => point.board.includes(card)));
  const height = weight ? Math.max(6, (100 * weight) / ways.length) : 0;
  const bar = make("i", { style: `height: ${height}%; background: ${background}` });
  const properties = { disabled: !weight, ariaPressed: String(kind === chosenKind) };
  return button(`kind-${kind}`, () => (chosenKind = kind), properties, bar, make("span", {}, kind));
}

function handsTable(hands, point, player, chances) {
  const names = chances ? facts.nodes[point.node].names : [];
  const worths = chances && facts.worths[point.node];
  const heading = (name, move) =>
    make("th", { style: `background: ${colourOf(names, move)}` }, name);
  const rows = hands.toReversed().map((hand) => make("tr", {},
    make("th", {}, ...facts.hands[player][hand].map(cardOf)),
    make("td", {}, percent(point.reach[player][hand])),
    ...names.map((_, move) => make("td", {}, percent(chances[move][hand]),
      worths && !isNaN(worths[move][hand]) ? make("small", {}, chips(worths[move][hand])) : "")),
  ));
  const top = make("tr", {}, make("th", {}, chosenKind), make("th", {}, "weight"), ...names.map(heading));
  const note = "Under each chance is the move's worth: the chips that it takes from the pot, less those that it adds.";
  return [make("table", {}, top, ...rows), make("p", { className: "small" }, worths ? note : "")];
}

function words(point, isDue, isShown) {
  const actor = facts.actor[point.node];
  const pot = `The pot is ${chips(facts.pot + sum(facts.paid[point.node]))}.`;
  if (actor < 0) return `The betting is over. ${pot}`;
  if (!isShown) return `${pot} The next street is too large for a page: solve from there, or read it in Python.`;
  if (isDue) return `${pot} Pick the next card.`;
  const rare = point.reach.some((own) => !sum(own)) ? " The solution does not come this way." : "";
  return `The ${PLAYERS[actor].toLowerCase()} player acts. ${pot}${rare}`;
}

function show() {
  const point = line.at(-1);
  const actor = facts.actor[point.node];
  const isShown = point.node in facts.nodes;
  const isDue = isShown && facts.cards[point.node] > point.board.length;
  const chances = isShown && !isDue ? chancesAt(point) : null;
  const player = chosenPlayer ?? Math.max(0, actor);
  const played = player === actor ? chances : null;
  const byKind = Map.groupBy(facts.hands[player].keys(), (hand) => kindOf(facts.hands[player][hand]));

  fill("board", ...point.board.flatMap((card) => [cardOf(card), " "]));
  fill("line", ...line.map((each, at) =>
    button(`back-${at}`, () => { line.length = at + 1; chosenPlayer = null; }, {}, each.name)));
  fill("told", words(point, isDue, isShown));
  fill("moves", ...(chances ? moveButtons(point, chances) : []));
  fill("deck", ...(isDue ? cardButtons(point) : []));
  fill("whose", ...PLAYERS.map((name, at) =>
    button(`player-${at}`, () => (chosenPlayer = at), { ariaPressed: String(at === player) }, `${name} player's range`)));
  fill("grid", ...RANKS.flatMap((a, row) => RANKS.map((b, column) => {
    const kind = row === column ? a + b : row < column ? `${a}${b}s` : `${b}${a}o`;
    return cell(kind, byKind.get(kind) ?? [], point, player, played);
  })));
  const hands = (byKind.get(chosenKind) ?? [])
    .filter((hand) => !facts.hands[player][hand].some((card) => point.board.includes(card)));
  fill("hands", ...(hands.length ? handsTable(hands, point, player, played)
    : [make("p", { className: "small" }, "Pick a cell to see its hands, or a move to go on.")]));
}

document.title = `${facts.board.join(" ")}, solved`;
fill("facts", `The first player's value is ${facts.value.toFixed(2)} of the pot of ${chips(facts.pot)}. `
  + `The strategy is exploitable for ${(100 * facts.exploitability).toFixed(2)}% of the pot.`);
show();
