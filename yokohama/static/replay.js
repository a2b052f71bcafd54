// The report's step-through replay, of one hand or of a pair side by side.
// It runs in one module with table.js, which is put before it.

const replays = JSON.parse(document.getElementById("replays").textContent);
const [picker, back, forward, parting, slider] = ["picker", "back", "forward", "parting", "slider"].map(
  (id) => document.getElementById(id),
);
const sides = [...document.querySelectorAll(".side")].map((node) => ({
  node,
  view: new TableView(node.querySelector(".holder")),
  label: node.querySelector("h3"),
  told: node.querySelector(".told"),
  calls: node.appendChild(el("div", "calls")),
}));

function show(step) {
  const replay = replays[picker.selectedIndex];
  const hands = replay.twin ? [replay, replay.twin] : [replay];
  const last = Math.max(...hands.map((hand) => hand.scenes.length)) - 1;
  step = Math.max(0, Math.min(step, last));
  slider.max = last;
  slider.value = step;
  parting.hidden = hands.length < 2;
  sides[0].node.parentNode.classList.toggle("pair", hands.length > 1);
  sides.forEach(({ node, view, label, told, calls }, i) => {
    node.hidden = !hands[i];
    if (!hands[i]) return;
    const { scenes } = hands[i];
    const own = Math.min(step, scenes.length - 1); // the shorter hand waits at its end
    view.draw(scenes[own]);
    label.textContent = hands[i].label ?? "";
    told.textContent = `${own + 1} of ${scenes.length}: ${scenes[own].told}`;
    told.classList.toggle("parted", step === replay.parts);
    calls.replaceChildren(...(scenes[own].calls ?? []).map(recordedCall));
  });
}

function recordedCall({ title, parts }) {
  const node = Object.assign(el("details"), { open: true });
  node.append(el("summary", "", title));
  for (const [label, text] of parts) node.append(el("b", "", label), el("pre", "", text));
  return node;
}

for (const { group, title } of replays) {
  if (picker.lastChild?.label !== group) picker.append(Object.assign(el("optgroup"), { label: group }));
  picker.lastChild.append(el("option", "", title));
}
picker.onchange = () => show(0);
back.onclick = () => show(slider.valueAsNumber - 1);
forward.onclick = () => show(slider.valueAsNumber + 1);
parting.onclick = () => show(replays[picker.selectedIndex].parts);
slider.oninput = () => show(slider.valueAsNumber);
show(0);
// After Back, a browser may restore the controls later than the line above.
addEventListener("pageshow", () => show(slider.valueAsNumber));
