// Builds the page's elements. Outside text only ever becomes a text node, never markup.

const TONES = ["plain", "bold", "dim", "good", "bad", "doubtful"]; // in the order of jb_tone
const [TEXT, TONE, FIGURE] = [0, 1, 2]; // the parts of a cell

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function replace(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

function card(name, title, controls, ...body) {
  const header = html("header", {}, html("h3", {}, title), controls);
  return html("div", { class: `card ${name}` }, header, body);
}

function caption(text) {
  return html("p", { class: "caption" }, text);
}

// A menu that calls `choose` with an index; nothing if there is no choice to make.
function menu(name, options, chosen, choose) {
  if (options.length < 2) return null;
  const select = html(
    "select",
    { name, change: () => choose(select.selectedIndex) },
    options.map((text, at) => html("option", { selected: at === chosen }, text)),
  );
  return html("label", {}, name, select);
}

// Draws a page of `items` at a time, so that a long sweep costs no more than a short one.
function paged(items, size, draw) {
  const body = html("div");
  const where = html("span");
  let first = 0;
  const back = html("button", { name: "previous", click: () => turn(-size) }, "Previous");
  const on = html("button", { name: "next", click: () => turn(size) }, "Next");
  function turn(by) {
    first += by;
    const end = Math.min(first + size, items.length);
    replace(body, draw(items.slice(first, end)));
    replace(where, `${first + 1} to ${end} of ${items.length}`);
    back.disabled = first === 0;
    on.disabled = end === items.length;
  }
  turn(0);
  return [body, items.length > size && html("nav", {}, where, back, on)];
}

const collator = new Intl.Collator("en", { numeric: true });

// By figure, then by text. Empty cells go last, whichever the direction.
function compareCells(a, b, direction = 1) {
  if (!a || !b) return !a - !b;
  const byKind = (a[FIGURE] === null) - (b[FIGURE] === null);
  return direction * (byKind || a[FIGURE] - b[FIGURE] || collator.compare(a[TEXT], b[TEXT]));
}

function textAt(point, column) {
  return point.cells[column.at]?.[TEXT] ?? "-";
}

function fullLabel(point) {
  return `${point.problem.facts.label} ${point.label}`.trim();
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
