// Charts with a row for each point: ratios with their intervals, and distributions of samples.

const ROWS_A_PAGE = 10;
const WIDEST_NAME = 200; // that goes beside its row, not above it
const NOTE_WIDTH = 92;

// Each row has a `name` and a `note`. `scaleFor` gets the free span, and `draw` a row's middle.
function rowChart({ title, rows, scaleFor, format, backdrop, draw }) {
  const widest = (extent(rows.map((row) => row.name.length))[1] + 3) * CHARACTER;
  const stacked = widest > WIDEST_NAME;
  const height = stacked ? 30 : 24;
  const x = scaleFor([stacked ? 16 : widest + 6, WIDTH - NOTE_WIDTH - 6]);
  const bottom = rows.length * height;
  const body = rows.map((row, at) => {
    const y = at * height + (stacked ? 21 : 12);
    return svg(
      "g",
      { class: `row ${row.tone}`, pointerenter: tip(`${row.name}\n${row.detail}`) },
      svg("rect", { class: "hover", y: at * height, width: WIDTH, height }),
      label(
        0,
        y + (stacked ? -10 : 4),
        "start",
        shorten(row.name, 0.9 * WIDTH),
        row.best ? "bold" : "plain",
      ),
      draw(row, x, y),
      label(WIDTH, y + 4, "end", row.note, "note"),
    );
  });
  const axis = bottomAxis(x, withTexts(x.ticks, format), 0, bottom, title);
  return chart(title, bottom + 36, axis, backdrop?.(x, bottom), body);
}

// Rows with `ratio`, `low` and `high`; an end that is unknown runs to the edge.
function ratioChart(title, rows, [bandLow, bandHigh]) {
  const ends = rows.flatMap((row) => [row.ratio, row.low, row.high]).filter((end) => end > 0);
  return rowChart({
    title,
    rows,
    scaleFor: (range) => logScale(widen(extent([...ends, bandLow, bandHigh]), 0.04, 1.001), range),
    format: (value) => figure(value, 5),
    backdrop: (x, height) => [
      svg("rect", { class: "band", x: x(bandLow), width: x(bandHigh) - x(bandLow), height }),
      line("rule", x(1), 0, x(1), height),
    ],
    draw: (row, x, y) => {
      const ends = [x(row.low || x.low), x(row.high || x.high)];
      const interval = [
        line("interval", ends[0], y, ends[1], y),
        ends.map((end) => line("interval", end, y - 6, end, y + 6)),
      ];
      return [row.low !== row.high && interval, svg("circle", { cx: x(row.ratio), cy: y, r: 3.5 })];
    },
  });
}

function describeInterval({ ratio, low, high }) {
  const interval =
    low && high ? `99% interval ${figure(low, 5)} to ${figure(high, 5)}` : "no interval";
  return `${figure(ratio, 5)} (${interval})`;
}

const VERDICT_TONES = { faster: "good", slower: "bad", same: "accent", unclear: "doubtful" };

function ratioRows(spec, problem, against) {
  const others = new Set(problem.points.map((point) => point[against]?.other));
  return problem.points.flatMap((point) => {
    const versus = point[against];
    const row = { name: point.label, best: point.best };
    if (versus?.ratio > 0) {
      const detail = `${describeInterval(versus)} of ${spec.byId.get(versus.other)?.label ?? versus.other}`;
      return { ...row, ...versus, note: versus.text, detail, tone: VERDICT_TONES[versus.verdict] };
    }
    const itself = { ratio: 1, low: 1, high: 1, note: against, detail: "", tone: "dim" };
    return others.has(point.id) ? { ...row, ...itself } : [];
  });
}

function ratiosCard(spec, problem) {
  const choices = ["baseline", "leader"].filter((against) =>
    problem.points.some((point) => point[against]?.ratio > 0),
  );
  if (choices.length === 0) return null;
  const margin = problem.facts.margin ?? 0;
  const body = html("div");
  function show(at) {
    const title = `cost over the ${choices[at]}'s; lower is faster`;
    const draw = (rows) => ratioChart(title, rows, [1 - Math.min(margin, 0.99), 1 + margin]);
    replace(body, paged(ratioRows(spec, problem, choices[at]), ROWS_A_PAGE, draw));
  }
  show(0);
  const note = `Bars are 99% intervals. The band is the ${figure(100 * margin)}% that counts as the same.`;
  return card("ratios", "Ratios", menu("against", choices, 0, show), body, caption(note));
}

function quantile(sorted, share) {
  return sorted[Math.round(share * (sorted.length - 1))];
}

function drawSamples({ median, quantiles }, x, y) {
  const inside = quantiles.filter((value) => value >= x.low && value <= x.high);
  const [first, third] = [0.25, 0.75].map((share) => x(quantile(quantiles, share)));
  const scatter = (at) => y + 10 * (((at * 0.618) % 1) - 0.5); // even, and the same each time
  return [
    svg("rect", { class: "box", x: first, y: y - 7, width: third - first, height: 14 }),
    inside.map((value, at) =>
      svg("circle", { class: "sample", cx: x(value), cy: scatter(at), r: 1.5 }),
    ),
    line("median", x(median), y - 7, x(median), y + 7),
    quantiles.at(-1) > x.high && label(x(x.high) + 2, y + 4, "start", "\u203a"),
  ];
}

// A few stray samples must not squeeze the rest into a corner.
function samplesExtent(rows) {
  const [low, high] = extent(rows.flatMap(({ quantiles }) => [quantiles[0], quantiles.at(-1)]));
  const bulk = extent(rows.map(({ quantiles }) => quantile(quantiles, 0.9)))[1];
  return widen([low, Math.min(high, bulk + (bulk - low) / 2)], 0.03, 1.0005);
}

// On one scale of time, narrow distributions that lie far apart would all look like lines.
function samplesChart(points, relative) {
  const rows = points.map(({ label: name, best, time }) => {
    const unit = relative ? time.median : 1;
    const range = `${figure(time.quantiles[0])} to ${figure(time.quantiles.at(-1))} us`;
    const samples = {
      median: time.median / unit,
      quantiles: time.quantiles.map((at) => at / unit),
    };
    const detail = `${time.count} samples, ${range}`;
    return { name, best, note: time.text, detail, tone: "accent", ...samples };
  });
  return rowChart({
    title: relative ? "time over the point's own median" : "microseconds",
    rows,
    scaleFor: (range) => logScale(samplesExtent(rows), range),
    draw: drawSamples,
  });
}

function samplesCard(problem) {
  const points = problem.points.filter((point) => point.time?.quantiles[0] > 0);
  if (points.length === 0) return null;
  const body = html("div");
  const show = (at) =>
    replace(
      body,
      paged(points, ROWS_A_PAGE, (page) => samplesChart(page, at === 0)),
    );
  show(0);
  const note =
    "Boxes hold the middle half, and lines are medians. \u203a marks samples off the scale.";
  return card(
    "samples",
    "Samples",
    menu("scale", ["relative", "absolute"], 0, show),
    body,
    caption(note),
  );
}
