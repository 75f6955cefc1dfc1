// Throughput against size, and the roofline.

const MOST_SERIES = 8; // as many as the style sheet has colours
const TIME = "microseconds";
const PEAK_NAMES = { "GB/s": "DRAM peak", "GFLOP/s": "FP32 peak" };

function measureOf(point, unit) {
  return unit === TIME ? point.time?.median : point.rates?.[unit];
}

function sizeAt(point, axis) {
  return point.cells[axis.at]?.[FIGURE];
}

// The first point on each pixel.
function distinctlyPlaced(points, place) {
  return [...groupBy(points, (point) => place(point).map(Math.round).join()).values()].map(
    ([first]) => first,
  );
}

function legend(names) {
  const entries = names.map((name, at) =>
    html("li", {}, html("i", { class: `series${at}` }), name),
  );
  return names.length > 1 && html("ul", { class: "legend" }, entries);
}

// The other sizes, less those that move together with `axis`.
function freeSizes(spec, axis, points) {
  const groups = [...groupBy(points, (point) => textAt(point, axis)).values()];
  const varies = (other, group) =>
    group.some((point) => textAt(point, other) !== textAt(group[0], other));
  return spec.columns.filter(
    (other) => other.axis === "size" && groups.some((group) => varies(other, group)),
  );
}

// A line for each choice while they are few; then for each variant's best; then for the best alone.
function findSeries(spec, problem, axis, points) {
  const others = freeSizes(spec, axis, points);
  const where = (point) =>
    others.map((other) => `${other.title}=${textAt(point, other)}`).join(" ");
  const variant = spec.columns.find((column) => column.axis === "variant");
  const named = (point) => `${where(point)} ${spec.hasChoices ? point.label : ""}`.trim();
  const place = where(problem.points[0]);
  const here = points.filter((point) => where(point) === place);
  const attempts = [
    [points, named, ""],
    [here, (point) => point.label, place && `At ${place}. `],
    [
      here,
      (point) => (variant ? textAt(point, variant) : point.id),
      `Each variant's best point. ${place} `,
    ],
    [
      here.filter((point) => !point.yardstick),
      () => "best",
      `The best point at each size. ${place} `,
    ],
  ];
  for (const [chosen, keyOf, note] of attempts) {
    const groups = groupBy(chosen, keyOf);
    if (groups.size <= MOST_SERIES) return [groups, note];
  }
}

function throughputChart(spec, problem, axis, unit) {
  const points = spec.points.filter(
    (point) => Number.isFinite(sizeAt(point, axis)) && measureOf(point, unit) > 0,
  );
  if (points.length === 0) return caption(`No point has both ${axis.title} and ${unit}.`);
  const [groups, note] = findSeries(spec, problem, axis, points);
  // A problem's points are ranked, so the first at each size is the best.
  const series = [...groups.values()].map((group) =>
    [...groupBy(group, (point) => sizeAt(point, axis)).values()]
      .map(([best]) => best)
      .sort((a, b) => sizeAt(a, axis) - sizeAt(b, axis)),
  );
  const ticks = [...new Map(points.map((point) => [sizeAt(point, axis), textAt(point, axis)]))];
  ticks.sort((a, b) => a[0] - b[0]);
  const [low, high] = [ticks[0][0], ticks.at(-1)[0]];
  const span = [LEFT + 14, RIGHT - 14];
  const x =
    low > 0 && high >= 8 * low
      ? logScale([low, high], span)
      : linearScale([low, high > low ? high : low + 1], span);
  const peak = spec.peaks[unit];
  const values = extent([
    ...(series.length ? series.flat() : points).map((point) => measureOf(point, unit)),
    peak,
  ]);
  const y =
    unit === TIME
      ? logScale(widen(values, 0.05, 1.02), [BOTTOM, TOP])
      : linearScale([0, 1.08 * values[1]], [BOTTOM, TOP]);
  const place = (point) => [x(sizeAt(point, axis)), y(measureOf(point, unit))];
  const dot = (point) => {
    const [cx, cy] = place(point);
    const pointerenter = tip(`${fullLabel(point)}\n${figure(measureOf(point, unit))} ${unit}`);
    return svg("circle", { cx, cy, r: 3, pointerenter });
  };
  const lines = series.map((each, at) =>
    svg(
      "g",
      { class: `series${at}` },
      svg("polyline", { points: each.map(place).join(" ") }),
      distinctlyPlaced(each, place).map(dot),
    ),
  );
  const ceiling = peak > 0 && [
    line("peak", LEFT, y(peak), RIGHT, y(peak)),
    label(LEFT + 4, y(peak) - 5, "start", `${PEAK_NAMES[unit]}, ${Math.round(peak)} ${unit}`),
  ];
  const axes = [leftAxis(y, unit), bottomAxis(x, ticks, TOP, BOTTOM, axis.title)];
  return [
    chart(`${unit} against ${axis.title}`, HEIGHT, axes, ceiling, lines),
    legend([...groups.keys()]),
    note && caption(note),
  ];
}

// The share of a ceiling that the spec's best point reaches.
function shareOfPeak(spec, unit) {
  return extent(spec.points.map((point) => measureOf(point, unit)))[1] / spec.peaks[unit];
}

function throughputCard(spec, problem) {
  const timed = spec.points.filter((point) => point.time);
  const count = (axis) =>
    new Set(timed.map((point) => sizeAt(point, axis)).filter(Number.isFinite)).size;
  const axes = spec.columns.filter((column) => column.axis === "size" && count(column) > 1);
  if (axes.length === 0) return null;
  axes.sort((a, b) => count(b) - count(a));
  const units = ["GB/s", "GFLOP/s", "items/s", TIME].filter((unit) =>
    timed.some((point) => measureOf(point, unit) > 0),
  );
  const computeBound = shareOfPeak(spec, "GFLOP/s") > shareOfPeak(spec, "GB/s");
  const chosen = { axis: 0, unit: computeBound ? Math.max(0, units.indexOf("GFLOP/s")) : 0 };
  const body = html("div");
  function show(change) {
    Object.assign(chosen, change);
    replace(body, throughputChart(spec, problem, axes[chosen.axis], units[chosen.unit]));
  }
  show({});
  const controls = [
    menu(
      "size",
      axes.map((axis) => axis.title),
      0,
      (axis) => show({ axis }),
    ),
    menu("unit", units, chosen.unit, (unit) => show({ unit })),
  ];
  return card(
    "throughput",
    units.length > 1 ? "Throughput against size" : "Time against size",
    controls,
    body,
  );
}

function drawRoof(x, y, bandwidth, compute) {
  const ridge = compute / bandwidth;
  const start = Math.max(x.low, y.low / bandwidth);
  return [
    line("peak", x(start), y(start * bandwidth), x(ridge), y(compute)),
    line("peak", x(ridge), y(compute), RIGHT, y(compute)),
    label(RIGHT, y(compute) - 6, "end", `FP32 peak, ${Math.round(compute)} GFLOP/s`),
    label(LEFT + 4, TOP + 12, "start", `slope: DRAM peak, ${Math.round(bandwidth)} GB/s`),
  ];
}

function rooflineCard(spec) {
  const points = spec.points.filter(
    (point) => point.rates?.["GB/s"] > 0 && point.rates["GFLOP/s"] > 0,
  );
  if (points.length === 0) return null;
  const { "GB/s": bandwidth, "GFLOP/s": compute } = spec.peaks;
  const hasRoof = bandwidth > 0 && compute > 0;
  const speed = (point) => point.rates["GFLOP/s"];
  const intensity = (point) => speed(point) / point.rates["GB/s"];
  const x = logScale(
    widen(extent([...points.map(intensity), hasRoof ? compute / bandwidth : NaN]), 0.1, 4),
    [LEFT, RIGHT],
  );
  const y = logScale(widen(extent([...points.map(speed), compute]), 0.12, 1.6), [BOTTOM, TOP]);
  const place = (point) => [x(intensity(point)), y(speed(point))];
  const dot = (point) => {
    const [cx, cy] = place(point);
    const pointerenter = tip(
      `${fullLabel(point)}\n${figure(speed(point))} GFLOP/s at ${figure(intensity(point))} flops a byte`,
    );
    return svg("circle", {
      class: point.best ? "good" : "accent faint",
      cx,
      cy,
      r: point.best ? 4.5 : 3,
      pointerenter,
    });
  };
  const picture = chart(
    "roofline",
    HEIGHT,
    leftAxis(y, "GFLOP/s"),
    bottomAxis(x, withTexts(x.ticks), TOP, BOTTOM, "flops a byte"),
    hasRoof && drawRoof(x, y, bandwidth, compute),
    [false, true].map((best) =>
      distinctlyPlaced(
        points.filter((point) => !!point.best === best),
        place,
      ).map(dot),
    ),
  );
  const note = hasRoof
    ? "Other types and tensor cores have other roofs."
    : "This GPU's peaks are not known.";
  return card(
    "roofline",
    "Roofline",
    null,
    picture,
    caption(`Bytes and flops are the spec's metrics. Green is best. ${note}`),
  );
}
