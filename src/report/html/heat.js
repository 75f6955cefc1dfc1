// A heat map over two of a problem's axes. Each cell shows its best point.

function valuesOf(points, axis) {
  const cells = new Map(points.map((point) => [textAt(point, axis), point.cells[axis.at]]));
  return [...cells].sort((a, b) => compareCells(a[1], b[1])).map(([text]) => text);
}

function costOf(point) {
  return point.time?.cost ?? Infinity;
}

function heatCell(point, [least, most], [x, y, width, height]) {
  const times = point.time?.cost / least;
  const text = point.time ? `${times.toFixed(2)}x` : point.status;
  const nearness = 1 - Math.log(times) / Math.log(Math.max(1.1, most / least));
  const strength = point.time ? 0.08 + 0.92 * nearness ** 2 : 0;
  const gap = Math.min(width, height) > 8 ? 1 : 0;
  const fits = height >= 13 && width >= text.length * CHARACTER + 2;
  const pointerenter = tip(`${point.label}\n${point.time ? `${point.time.text}, ${text}` : text}`);
  return [
    svg("rect", {
      class: "cell",
      x,
      y,
      width: width - gap,
      height: height - gap,
      "fill-opacity": strength,
      pointerenter,
    }),
    fits &&
      label(
        x + width / 2,
        y + height / 2 + 3.5,
        "middle",
        text,
        strength > 0.68 ? "inverse" : "plain",
      ),
  ];
}

function heatChart(points, least, across, down) {
  const [columns, rows] = [across, down].map((axis) => valuesOf(points, axis));
  const left = Math.min(150, (extent(rows.map((text) => text.length))[1] + 2) * CHARACTER);
  const width = (WIDTH - left - 10) / columns.length;
  const height = Math.min(120, (BOTTOM - TOP) / rows.length);
  const bottom = TOP + height * rows.length;
  const [columnAt, rowAt] = [columns, rows].map(
    (texts) => new Map(texts.map((text, at) => [text, at])),
  );
  const placeOf = (point) => [columnAt.get(textAt(point, across)), rowAt.get(textAt(point, down))];
  const bests = [...groupBy(points, (point) => placeOf(point).join()).values()].map((group) =>
    group.reduce((a, b) => (costOf(b) < costOf(a) ? b : a)),
  );
  const costs = [least, extent(bests.map(costOf))[1]];
  const cells = bests.map((best) => {
    const [column, row] = placeOf(best);
    return heatCell(best, costs, [left + column * width, TOP + row * height, width, height]);
  });
  const [columnStep, rowStep] = [Math.ceil(32 / width), Math.ceil(14 / height)];
  return chart(
    `cost by ${across.title} and ${down.title}`,
    bottom + 36,
    cells,
    columns.map(
      (text, at) =>
        at % columnStep === 0 &&
        label(left + (at + 0.5) * width, bottom + 14, "middle", shorten(text, columnStep * width)),
    ),
    rows.map(
      (text, at) =>
        at % rowStep === 0 &&
        label(left - 6, TOP + (at + 0.5) * height + 4, "end", shorten(text, left - 6)),
    ),
    label((left + WIDTH) / 2, bottom + 30, "middle", shorten(across.title, WIDTH / 2)),
    label(0, 12, "start", shorten(down.title, WIDTH / 2)),
  );
}

function heatCard(spec, problem) {
  const points = problem.points.filter(
    (point) => !point.yardstick && (!point.time || point.time.cost > 0),
  );
  const axes = spec.columns.filter((column) => column.axis && valuesOf(points, column).length > 1);
  if (axes.length < 2 || !points.some((point) => point.time)) return null;
  const having = (...some) => points.filter((point) => some.every((axis) => point.cells[axis.at]));
  axes.sort(
    (a, b) => (b.axis === "param") - (a.axis === "param") || having(b).length - having(a).length,
  );
  const least = extent(points.map(costOf))[0];
  const chosen = { across: 0, down: 1 };
  const body = html("div");
  function show(change) {
    Object.assign(chosen, change);
    const pair = [axes[chosen.across], axes[chosen.down]];
    const shown = having(...pair);
    replace(body, shown.length ? heatChart(shown, least, ...pair) : caption("No point has both."));
  }
  show({});
  const controls = Object.keys(chosen).map((way) =>
    menu(
      way,
      axes.map((axis) => axis.title),
      chosen[way],
      (at) => show({ [way]: at }),
    ),
  );
  const note =
    "Each cell's best point, as a multiple of the lowest cost. A stronger colour is faster.";
  return card("heat", "Heat map", controls, body, caption(note));
}
