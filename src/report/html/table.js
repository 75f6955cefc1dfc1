// The table of every point, which sorts and filters.

const TABLE_PAGE = 50;

// Every word must match. NAME=VALUE matches a column exactly, and anything else is searched for.
function filterFor(spec, query) {
  const tests = query
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => {
      const column = spec.columns.find((each) => word.startsWith(`${each.title}=`));
      const wanted = word.slice(column ? column.title.length + 1 : 0).toLowerCase();
      return column
        ? (point) => textAt(point, column).toLowerCase() === wanted
        : (point) => searchText(point).includes(wanted) || point.id === word;
    });
  return (point) => tests.every((test) => test(point));
}

function searchText(point) {
  point.searchText ??= [
    point.status,
    point.best ? "best" : "",
    ...point.cells.map((cell) => cell?.[TEXT]),
  ]
    .join("\n")
    .toLowerCase();
  return point.searchText;
}

function tableRow(point, columns) {
  const cells = columns.map((column) => {
    const cell = point.cells[column.at];
    return html(
      "td",
      { class: `${column.left ? "left" : "right"} ${TONES[cell?.[TONE] ?? 0]}` },
      cell?.[TEXT],
    );
  });
  const mark = html("td", { class: "good" }, point.best && "*");
  return html("tr", { class: point.best ? "bold" : "plain", title: `id ${point.id}` }, mark, cells);
}

function tableCard(spec) {
  const columns = spec.columns.filter((column) =>
    spec.points.some((point) => point.cells[column.at]),
  );
  const body = html("div");
  const filter = html("input", {
    type: "search",
    placeholder: "Filter: words or NAME=VALUE",
    "aria-label": "filter",
    input: show,
  });
  let order = { column: null, direction: 0 };

  // Ascending, descending, and back to the ranking.
  function sortBy(column) {
    const direction = order.column !== column ? 1 : order.direction > 0 ? -1 : 0;
    order = { column: direction ? column : null, direction };
    show();
    body.querySelectorAll("th button")[columns.indexOf(column)].focus();
  }

  function heading(column) {
    const sorted = order.column === column && (order.direction > 0 ? "ascending" : "descending");
    const button = html("button", { click: () => sortBy(column) }, column.title);
    return html("th", { class: column.left ? "left" : "right", "aria-sort": sorted }, button);
  }

  function draw(page) {
    const head = html("thead", {}, html("tr", {}, html("th"), columns.map(heading)));
    const rows = html(
      "tbody",
      {},
      page.map((point) => tableRow(point, columns)),
    );
    return html("div", { class: "sideways" }, html("table", {}, head, rows));
  }

  function show() {
    const points = spec.points.filter(filterFor(spec, filter.value));
    const { column, direction } = order;
    if (column)
      points.sort((a, b) => compareCells(a.cells[column.at], b.cells[column.at], direction));
    replace(body, points.length ? paged(points, TABLE_PAGE, draw) : caption("No point matches."));
  }

  show();
  const marks =
    spec.points.some((point) => point.best) &&
    caption("* is the best of its problem, or tied with it.");
  return card("points", "Points", filter, body, marks);
}
