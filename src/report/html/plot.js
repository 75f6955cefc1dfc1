// Scales, axes and frames that the charts share.

const WIDTH = 560;
const HEIGHT = 300;
const CHARACTER = 6.4; // about how wide one is in a chart

function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

function figure(value, digits = 4) {
  return String(Number(value.toPrecision(digits)));
}

function prefixed(value) {
  const power = Math.min(4, Math.floor(Math.log10(value) / 3));
  return value < 1e4 ? figure(value, 6) : figure(value / 1e3 ** power, 6) + " kMGT"[power];
}

function shorten(text, width) {
  const characters = [...text];
  const most = Math.max(2, Math.floor(width / CHARACTER));
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}\u2026` : text;
}

function roundTicks(low, high) {
  const rough = (high - low) / 7;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const ticks = [];
  for (let at = Math.ceil(low / step); at * step <= high && ticks.length < 9; at++) {
    ticks.push(at * step);
  }
  return ticks;
}

function linearScale([low, high], [from, to]) {
  const place = (value) => from + ((value - low) / (high - low)) * (to - from);
  return Object.assign(place, { low, high, ticks: roundTicks(low, high) });
}

function logScale([low, high], range) {
  const linear = linearScale([Math.log10(low), Math.log10(high)], range);
  const decades = linear.high - linear.low;
  let ticks = [];
  for (
    let power = Math.floor(linear.low);
    power <= linear.high;
    power += Math.ceil(decades / 8) || 1
  ) {
    ticks.push(...(decades < 2.5 ? [1, 2, 5] : [1]).map((times) => times * 10 ** power));
  }
  ticks = decades < 0.9 ? roundTicks(low, high) : ticks.filter((at) => at >= low && at <= high);
  return Object.assign((value) => linear(Math.log10(value)), { low, high, ticks });
}

// Room on both sides, as a share of the span on a log scale.
function widen([low, high], share, least) {
  const factor = Math.max((high / low) ** share, least);
  return [low / factor, high * factor];
}

function chart(description, height, ...children) {
  const attributes = { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": description };
  return svg("svg", attributes, children);
}

function line(kind, x1, y1, x2, y2) {
  return svg("line", { class: kind, x1, y1, x2, y2 });
}

function label(x, y, anchor, text, kind = "dim") {
  return svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
}

// A pointerenter handler that adds a tooltip. Thousands of them are slow to make in advance.
function tip(text) {
  return ({ currentTarget: node }) =>
    node.querySelector("title") ?? node.prepend(svg("title", {}, text));
}

// `ticks` are pairs of a value and its text. Those that would overlap are left out.
function bottomAxis(scale, ticks, top, bottom, title) {
  let taken = -Infinity;
  const marks = ticks.map(([value, text]) => {
    const [x, half] = [scale(value), (text.length * CHARACTER) / 2 + 3];
    if (x - half < taken) return null;
    taken = x + half;
    return [line("grid", x, top, x, bottom), label(x, bottom + 14, "middle", text)];
  });
  const middle = (scale(scale.low) + scale(scale.high)) / 2;
  return [marks, label(middle, bottom + 30, "middle", shorten(title, WIDTH / 2))];
}

function withTexts(ticks, format = prefixed) {
  return ticks.map((value) => [value, format(value)]);
}

// The frame of a chart with two axes.
const [LEFT, RIGHT, TOP, BOTTOM] = [52, WIDTH - 20, 22, HEIGHT - 36];

function leftAxis(scale, title) {
  const marks = withTexts(scale.ticks).map(([value, text]) => [
    line("grid", LEFT, scale(value), RIGHT, scale(value)),
    label(LEFT - 6, scale(value) + 4, "end", text),
  ]);
  return [marks, label(0, 10, "start", title)];
}
