// Lets the report's figures that are made of table cells be saved as SVG, as its charts can.

function svgNode(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// The backgrounds and the text of `holder`, each where the page has it.
function asSvg(holder) {
  const boxes = [...holder.querySelectorAll("table, .legend")].map((each) => each.getBoundingClientRect());
  const edge = (pick, side) => pick(...boxes.filter((box) => box.width).map((box) => box[side]));
  const [left, top] = [edge(Math.min, "left"), edge(Math.min, "top")];
  const [width, height] = [edge(Math.max, "right") - left, edge(Math.max, "bottom") - top];
  const svg = svgNode("svg", { width, height, viewBox: `${left} ${top} ${width} ${height}`, "font-family": "sans-serif" });
  svg.append(svgNode("rect", { x: left, y: top, width, height, fill: "#fff" }));
  for (const node of holder.querySelectorAll(":is(td, td i, .swatch):not(.printed *)")) {
    const { x, y, width, height } = node.getBoundingClientRect();
    // Drawing programs do not all know rgba().
    const [red, green, blue, opacity = 1] = getComputedStyle(node).backgroundColor.match(/[\d.]+/g);
    const fill = `rgb(${red},${green},${blue})`;
    svg.append(svgNode("rect", { x, y, width, height, fill, "fill-opacity": opacity, stroke: node.matches("td") ? "#fff" : "none" }));
  }
  const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    if (!data.trim() || parentElement.closest("figcaption, .printed")) continue;
    range.selectNode(texts.currentNode);
    const { x, y, width, height } = range.getBoundingClientRect();
    const { color, fontSize, fontWeight } = getComputedStyle(parentElement);
    const look = { fill: color, "font-size": fontSize, "font-weight": fontWeight, "text-anchor": "middle" };
    svg.append(svgNode("text", { x: x + width / 2, y: y + 0.8 * height, ...look }, data.trim()));
  }
  return new XMLSerializer().serializeToString(svg);
}

for (const link of document.querySelectorAll("a.save")) {
  link.onclick = link.oncontextmenu = () => {
    const figure = link.closest("figure");
    figure.querySelector(".scroll").scrollLeft = 0; // or the names, which stay put, would cover cells
    link.href = `data:image/svg+xml,${encodeURIComponent(asSvg(figure))}`;
  };
}
