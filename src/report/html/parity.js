// NVRTC's build of each point beside nvcc's.

const PARITY_TONES = { fail: "bad", unavailable: "doubtful", pass: "good" }; // in the order shown
const RESOURCES = {
  registers: "registers",
  shared_bytes: "shared bytes",
  stack_bytes: "stack bytes",
  spill_bytes: "spill bytes",
  code_bytes: "code bytes",
  code_hash: "code hash",
};

function sidesTable({ parity, build, time }) {
  const rows = [
    ...Object.entries(RESOURCES).map(([key, name]) => [
      name,
      build?.[key],
      parity.nvcc_build?.[key],
    ]),
    ...(parity.flags ?? []).map(({ name, nvrtc, nvcc }) => [name, nvrtc, nvcc]),
  ].map(([name, ours, theirs]) => [name, ours, theirs, (ours ?? theirs) !== (theirs ?? ours)]);
  rows.push(
    ["median, us", time?.median, parity.nvcc_median_us],
    ["compile, ms", build?.compile_ms, parity.nvcc_build?.compile_ms],
  );
  const body = rows
    .filter(([, ours, theirs]) => (ours ?? theirs ?? null) !== null)
    .map(([name, ours, theirs, differs]) =>
      html(
        "tr",
        { class: differs ? "doubtful bold" : "plain" },
        [name, ours ?? "?", theirs ?? "?"].map((text) => html("td", { class: "left", title: text }, text)),
      ),
    );
  const head = ["", "NVRTC", "nvcc"].map((title) => html("th", { class: "left" }, title));
  return html("div", { class: "scroll" }, html("table", {}, html("tr", {}, head), body));
}

function diffBlock(diff) {
  const tones = { "+": "good", "-": "bad", "@": "dim" };
  return html(
    "pre",
    {},
    diff.split("\n").map((text) => html("span", { class: tones[text[0]] ?? "plain" }, `${text}\n`)),
  );
}

function parityDetails(point, at) {
  const { parity } = point;
  const facts = [
    parity.code && `${parity.code} code`,
    parity.outputs && `outputs ${parity.outputs.replace("_", " ")}`,
    parity.against && `against ${parity.against}`,
  ];
  const startUp =
    parity.jit_ms > 0 &&
    `Compiling at run time adds ${figure(parity.jit_ms, 3)} ms` +
      (parity.jit_launches > 0
        ? `, the time of ${figure(parity.jit_launches, 3)} executions.`
        : ".");
  const sentences = new Set(
    [parity.reasons, parity.cause, parity.fix, parity.notes, startUp].flat(),
  );
  return html(
    "details",
    { open: at === 0 },
    html(
      "summary",
      {},
      html("b", { class: PARITY_TONES[parity.verdict] ?? "plain" }, parity.verdict),
      ` ${fullLabel(point)} `,
      html("span", { class: "dim" }, facts.filter(Boolean).join(", ")),
    ),
    [...sentences].map((text) => text && html("p", {}, text)),
    sidesTable(point),
    parity.diff && diffBlock(parity.diff),
  );
}

function parityRatios(points) {
  const timed = points.filter((point) => point.parity.ratio > 0);
  if (timed.length === 0) return null;
  const rows = timed.map((point) => ({
    ...point.parity,
    name: fullLabel(point),
    note: point.parity.verdict,
    detail: describeInterval(point.parity),
    tone: PARITY_TONES[point.parity.verdict],
  }));
  const band = Math.min(0.99, timed[0].parity.band ?? 0);
  const draw = (page) => ratioChart("NVRTC's time over nvcc's", page, [1 - band, 1 + band]);
  const note = `Bars are 99% intervals. One wholly outside the ${figure(100 * band)}% band fails.`;
  return card(
    "parity-ratios",
    "Parity of time",
    null,
    paged(rows, ROWS_A_PAGE, draw),
    caption(note),
  );
}

function parityCards(spec) {
  const order = (point) => Object.keys(PARITY_TONES).indexOf(point.parity.verdict);
  const points = spec.points.filter((point) => point.parity).sort((a, b) => order(a) - order(b));
  if (points.length === 0) return [];
  const list = paged(points, ROWS_A_PAGE, (page) => page.map(parityDetails));
  return [card("parity", "Parity", null, list), parityRatios(points)];
}
