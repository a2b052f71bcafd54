import { byId, repeatedly, request } from "./site.js";
import { TableView, chips, el } from "./table.js";

const views = new Map();

function headline(state) {
  if (state.game_over) {
    return state.standings.filter((each) => each.place <= 3).map((each) => `${each.place}. ${each.name}`).join("\n");
  }
  if (state.started) return state.paused ? "Paused" : "";
  return state.registration_open ? `Register at\n${location.host}/registration` : "Starting soon";
}

function drawTables(tables) {
  for (const [number, { holder }] of views) {
    if (!tables.some((each) => each.table === number)) {
      holder.remove();
      views.delete(number);
    }
  }
  for (const { table, hand, scene } of tables) {
    if (!views.has(table)) {
      const holder = byId("tables").appendChild(el("div"));
      views.set(table, { holder, view: new TableView(holder) });
    }
    views.get(table).view.draw({ ...scene, caption: `Table ${table}, hand ${hand}` });
  }
}

repeatedly(400, async () => {
  const state = await request("/standings");
  byId("headline").textContent = state.problem ?? headline(state);
  if (state.problem) return;
  byId("headline").className = state.game_over || !state.started ? "big" : "";
  const { ante, small_blind: small, big_blind: big } = state.stakes;
  const stakes = [big && `blinds ${small}/${big}`, ante && `ante ${chips(ante)}`].filter(Boolean).join(", ");
  const left = state.standings.filter((each) => each.purse).length;
  byId("facts").textContent = `${left} of ${state.standings.length} in · ${chips(state.hands)} hands · ${stakes}`;
  byId("rows").replaceChildren(
    ...state.standings.map(({ place, name, purse, table, faults }) => {
      const cells = [purse ? chips(purse) : "out", table ?? "", faults || ""].map((text) => el("td", "", text));
      return el("tr", purse ? "" : "out", el("td", "", state.started ? place : ""), el("td", "who", name), ...cells);
    }),
  );
  drawTables(state.tables);
});
