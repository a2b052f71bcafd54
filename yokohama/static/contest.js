// The projector: what to show, and when. Each moment is drawn afresh from the latest standings.

import { fitAll, fitted, largeTable, nameIn, needsTwoLines, smallTable, widthInEm } from "./contest_tables.js";
import { byId, repeatedly, request } from "./site.js";
import { chips, el } from "./table.js";

const PAGE_MS = 5000;
const RESULT_MS = 2500;
const ROW_EM = 1.42;

const em = () => parseFloat(getComputedStyle(document.body).fontSize);
const pageOf = (items, size, page) => items.slice(page * size, (page + 1) * size);
const TALL_EM = 2.3; // a name on two lines, as in contest.css
const FIGURES_EM = 16.5; // the standings' columns other than the names
const MAX_NAME_EM = 24;
let state, show, problem;
let nameWidth; // in em, which holds nine names in ten. The others get two lines
let told; // the state that the heading and standings give: it waits, so as not to spoil a result

// The tables of one wave. The server moves on as the wave ends, and this stays to show its results.
class Wave {
  constructor(number) {
    this.number = number;
    this.tables = new Map(); // by number: {shown, result, since, isPlaying}
    this.began = performance.now();
    this.endedAt = this.featured = null;
    this.isSeen = false;
  }

  update(now) {
    const ours = (list) => new Map(list.filter((each) => each.wave === this.number).map((each) => [each.table, each]));
    const [playing, results] = [ours(state.tables), ours(state.results)];
    const isOver = state.game_over || state.wave > this.number;
    if (isOver) this.endedAt ??= now;
    for (const number of new Set([...playing.keys(), ...results.keys()])) {
      const table = this.tables.get(number) ?? { result: 0, since: -Infinity };
      const result = results.get(number);
      table.isPlaying = playing.has(number);
      if (now - table.since > RESULT_MS || !table.isPlaying) {
        if (result && result.hand > table.result) Object.assign(table, { shown: result, result: result.hand, since: now });
        else table.shown = playing.get(number) ?? table.shown;
      }
      this.tables.set(number, table);
    }
    const featured = this.tables.get(this.featured);
    if (!featured || (!featured.isPlaying && now - featured.since > RESULT_MS)) {
      const leader = state.standings.find((each) => this.tables.get(each.table)?.isPlaying);
      this.featured = leader?.table ?? this.featured ?? [...this.tables.keys()][0];
    }
  }

  draw(now, isAlone) {
    const tables = [...this.tables].sort(([a], [b]) => a - b).filter(([number]) => number !== this.featured);
    const others = isAlone ? [] : tables.map(([, table]) => table.shown);
    const featured = this.tables.get(this.featured)?.shown;
    const { clientWidth, clientHeight } = byId("show");
    const across = Math.max(1, Math.floor(clientWidth / em() / Math.max(22, 10.5 + 0.85 * nameWidth)));
    const column = clientWidth / em() / across - 10.5;
    const heightOf = ({ scene }) => scene.seats.reduce((sum, seat) => sum + (needsTwoLines(seat.name, column) ? TALL_EM : 1.45), 0);
    const height = 2.4 + Math.max(2.9, ...others.map(heightOf));
    const size = across * Math.max(1, Math.floor((0.5 * clientHeight) / em() / (height + 0.5)));
    const columns = others.length > size ? across : Math.ceil(others.length / Math.ceil(others.length / across));
    const pages = Math.max(1, Math.ceil(others.length / size));
    const turned = this.endedAt ? (now - this.endedAt) / RESULT_MS : (now - this.began) / PAGE_MS;
    const page = Math.floor(turned) % pages;
    this.isSeen ||= Boolean(this.endedAt) && turned >= pages;
    this.stakes = featured?.stakes;
    byId("featured").replaceChildren(...(featured ? [largeTable(featured)] : []));
    byId("tables").replaceChildren(...pageOf(others, size, page).map((each) => smallTable(each, column)));
    byId("tables").style.setProperty("--columns", columns);
    byId("tables").style.setProperty("--height", `${height}em`);
    // The last page keeps the height of the others, so that the featured table holds still.
    byId("tables").style.minHeight = pages > 1 ? `${(size / columns) * (height + 0.5) - 0.5}em` : "";
    byId("tables-page").textContent = pages > 1 ? `Tables: page ${page + 1} of ${pages}` : "";
  }
}

function standingRow({ place, name, purse, table, faults, left }, column) {
  const cells = [left ? "left" : purse ? chips(purse) : "out", table ?? "", faults || ""].map((text) => el("td", "", fitted("", text)));
  return el("tr", purse && !left ? "" : "out", el("td", "", state.started ? place : ""), el("td", "who", nameIn(column, name)), ...cells);
}

function drawStandings(now) {
  const { standings } = told;
  const room = byId("standings").clientHeight / em();
  const most = Math.floor(room / ROW_EM) - 1;
  const wanted = 2 * standings.length <= most ? 0.6 * nameWidth : nameWidth; // a short list can wrap
  const width = FIGURES_EM + Math.max(7.5, Math.min(wanted, 0.46 * (innerWidth / em()) - FIGURES_EM));
  const tall = standings.filter((each) => needsTwoLines(each.name, width - FIGURES_EM)).length;
  const rows = Math.max(1, most - tall, Math.floor(most / 2));
  const columns = standings.length > rows && 2 * width < 0.55 * (innerWidth / em()) ? 2 : 1;
  byId("standings").style.setProperty("--width", `${width}em`);
  const pages = Math.max(1, Math.ceil(standings.length / (rows * columns)));
  const page = Math.floor((now - show.began) / PAGE_MS) % pages;
  const listed = pageOf(standings, rows * columns, page);
  const heading = () => el("tr", "", el("th", "", "Place"), el("th", "who", "Team"), el("th", "chips", "Chips"), el("th", "", "Table"), el("th", "", "Faults"));
  const column = (at) => el("table", "", el("thead", "", heading()), el("tbody", "", ...pageOf(listed, rows, at).map((each) => standingRow(each, width - FIGURES_EM))));
  byId("standings").style.setProperty("--row", `${Math.min(2.2, room / (Math.min(rows, standings.length) + Math.min(rows, tall) + 1) - 0.01)}em`);
  byId("standings").replaceChildren(...Array.from({ length: columns }, (_, at) => column(at)));
  byId("standings-page").textContent = pages > 1 ? `Standings: page ${page + 1} of ${pages}` : "";
}

// Where ties are not broken, a step may hold several names.
function podium() {
  const winners = state.standings.filter((each) => each.place <= 3 && !each.left);
  return [...new Set(winners.map((each) => each.place))].map((place) => {
    const equals = winners.filter((each) => each.place === place);
    const names = equals.map((each) => el("b", "", el("span", "", `${place}. `), each.name));
    return el("div", "step", ...names, el("div", "", equals[0].tie_break && `Tie broken by ${equals[0].tie_break}`));
  });
}

function drawHeadline(hasPodium) {
  const address = new URL("registration", location.href).href.replace(/^http:\/\//, "");
  const call = state.registration_open ? ["Register at", address] : ["Starting soon"];
  const interval = state.paused ? ["Paused", `Wave ${state.wave} goes on when the host resumes`] : [`Wave ${state.wave}`, "The cards are coming"];
  const lines = !state.started ? call : show.wave.tables.size ? [] : interval;
  byId("headline").className = hasPodium ? "podium" : lines.length ? "call" : "";
  byId("headline").replaceChildren(...(hasPodium ? podium() : lines.map((line) => fitted("", line))));
}

function drawTop() {
  const isPaused = state?.paused && !told.game_over;
  document.body.classList.toggle("offline", Boolean(problem));
  document.body.classList.toggle("paused", Boolean(isPaused));
  const phase = problem ? "No connection" : isPaused ? "Paused" : told.game_over ? "Final standings" : state.started ? `Wave ${show.wave.number}` : "Contest";
  if (byId("phase").textContent !== phase) byId("phase").textContent = phase;
  if (problem) return void (byId("facts").textContent = problem);
  const { ante, small_blind: small, big_blind: big } = show.wave.stakes ?? {}; // the large table's: each has its own clock
  const stakes = [big && `blinds ${chips(small)}/${chips(big)}`, ante && `ante ${chips(ante)}`].filter(Boolean).join(", ");
  const left = told.standings.filter((each) => each.purse && !each.left).length;
  const facts = [`${left} of ${told.standings.length} in`, `${chips(told.hands)} hand${told.hands === 1 ? "" : "s"}`, !told.game_over && stakes];
  byId("facts").textContent = facts.filter(Boolean).join(" · ");
}

function draw() {
  const now = performance.now();
  if (show?.id !== state.id) told = state;
  if (show?.id !== state.id) show = { id: state.id, began: now, wave: new Wave(state.wave) };
  // A wave's results stay until the next has a table to show.
  const hasNext = state.paused || state.game_over || [...state.tables, ...state.results].some((each) => each.wave === state.wave);
  if (show.wave.number < state.wave && ((show.wave.isSeen && hasNext) || !show.wave.tables.size)) show.wave = new Wave(state.wave);
  show.wave.update(now);
  const hasPodium = state.game_over && show.wave.number === state.wave && (show.wave.isSeen || !show.wave.tables.size);
  if (hasPodium || !state.game_over) told = state;
  const widths = state.standings.map((each) => widthInEm(each.name)).sort((a, b) => a - b);
  nameWidth = Math.min(MAX_NAME_EM, widths[Math.floor(0.9 * widths.length)] ?? 0);
  drawStandings(now);
  drawHeadline(hasPodium);
  show.wave.draw(now, hasPodium);
  drawTop();
  fitAll();
}

addEventListener("resize", () => state && draw());
repeatedly(400, async () => {
  const reply = await request("standings");
  problem = reply.problem;
  if (problem) return drawTop();
  state = reply;
  draw();
});
