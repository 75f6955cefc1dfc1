// Reads each spec's data, and adds the cards that it has something for.

function readSpec(script) {
  const spec = JSON.parse(script.textContent);
  spec.columns.forEach((column, at) => (column.at = at));
  for (const problem of spec.problems) {
    for (const point of problem.points) point.problem = problem;
  }
  spec.points = spec.problems.flatMap((problem) => problem.points);
  spec.byId = new Map(spec.points.map((point) => [point.id, point]));
  spec.hasChoices = spec.columns.some((column) => column.axis && column.axis !== "size");
  return spec;
}

// Where no point has a rival, one chart shows them all.
function problemsToChart(spec) {
  const timed = spec.problems.filter((problem) => problem.points.some((point) => point.time));
  if (timed.length < 2 || timed.some((problem) => problem.points.length > 1)) return timed;
  const points = spec.points.map((point) => ({ ...point, label: point.problem.facts.label }));
  return [{ facts: { label: "" }, points, isMixed: true }];
}

function showSpec(section) {
  const script = section.querySelector("script");
  const spec = readSpec(script);
  const problems = problemsToChart(spec);
  const charts = html("div", { class: "charts" });
  const [parity, roofline] = [parityCards(spec), rooflineCard(spec)];
  function show(at) {
    const problem = problems[at];
    const cards = problem && [
      ratiosCard(spec, problem),
      throughputCard(spec, problem),
      samplesCard(problem),
      !problem.isMixed && heatCard(spec, problem),
    ];
    replace(charts, parity, cards, roofline);
  }
  const last = problems.length - 1; // usually the largest
  show(last);
  const labels = problems.map((problem) => problem.facts.label);
  fill(section.querySelector("header"), {}, [menu("problem", labels, last, show)]);
  script.replaceWith(charts, tableCard(spec));
}

document.querySelectorAll("section.spec").forEach(showSpec);
