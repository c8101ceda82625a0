// Pieces that several views share. A verdict always has a word and a sign beside its colour.

const SIGNS = { pass: "✓", imprecise: "≈", wrong: "✕", error: "!", crash: "‼", timeout: "…", unsupported: "–", "not run": "?" };
const MEANINGS = {
  pass: "within the bound derived from the case",
  imprecise: "outside the bound, but close",
  wrong: "a wrong value, shape, dtype or gradient",
  error: "raised on valid input, or accepted invalid input",
  crash: "the process died",
  timeout: "no answer in time",
  unsupported: "declared missing, so not checked",
  "not run": "not checked in this run",
};
const PAGE_LENGTH = 200;
const MOST_ROOMY_COLUMNS = 5;
const denseFor = (targets) => (targets.length > MOST_ROOMY_COLUMNS ? "dense" : "");
const rowsPerPage = (targets) => Math.min(PAGE_LENGTH, Math.ceil((3 * PAGE_LENGTH) / targets.length));
// In a dense table, each word of a target's label gets a line.
const columnTitle = (target) => target.label.split(" ").map((word) => h("span.word", null, `${word} `));

function badge(verdict, { known = false, composed = false } = {}) {
  const tone = !SIGNS[verdict] || verdict === "not run" ? "absent" : fails(verdict) ? "failing" : verdict;
  return h(`span.badge.${tone}.${known ? "known" : ""}.${composed ? "composed" : ""}`, { title: MEANINGS[verdict] },
    SIGNS[verdict] && h("span", { "aria-hidden": "true" }, SIGNS[verdict]), h("span.said", null, verdict));
}

const statusTag = (known) => h(`span.tag.${known ? "said" : "new"}`, null, known ? "known" : "new");
const supportTag = (support) => ({ composed: h("span.tag.said", null, "composed"), user: h("span.tag", null, "your code") })[support];
const section = (title, ...children) => h("section", null, h("h2", null, title), children);
const nothing = (text) => h("p.empty", null, text);
const opAnchor = (name) => h("a.name", { href: opLink(name) }, name);

function table(headings, rows, className = "") {
  const head = h("tr", null, headings.map((heading) => h("th", { scope: "col" }, heading)));
  const body = rows.map((row) => (Array.isArray(row) ? h("tr", null, row.map((cell) => h("td", null, cell))) : row));
  return h("div.scroll", { tabindex: 0 }, h(`table.${className}`, null, h("thead", null, head), h("tbody", null, body)));
}

// Stands for what `draw()` returns once the op's details are unpacked.
function withDetails(op, draw) {
  if (!op.packed) return draw();
  const place = h("div", { "aria-busy": "true" });
  unpack(op).then(draw, (error) => nothing(`This browser cannot unpack the details (${error.message}). results.json has them.`))
    .then((parts) => place.replaceWith(h("div", null, parts)));
  return place;
}

// Draws a page of items at a time, so that a long list costs no more than a short one.
function paged(container, items, draw, pageLength = PAGE_LENGTH) {
  let shown = 0;
  const more = h("button.more", { onclick: extend });
  function extend() {
    container.append(...items.slice(shown, shown + pageLength).flatMap((item, i) => draw(item, shown + i)));
    shown = Math.min(items.length, shown + pageLength);
    more.textContent = `Show more (${count(items.length - shown)} left)`;
    more.hidden = shown === items.length;
  }
  extend();
  return more;
}

function findingRow(finding) {
  return h("li", null, h("a.finding", { href: findingLink(finding) },
    h("span.verdict", null, badge(finding.verdict, finding), !DATA.diff && statusTag(finding.known)),
    h("span.what", null,
      h("span.line", null, h("b.name", null, finding.op), finding.aspect === "gradient" && " gradient",
        h("span.muted", null, ` on ${labelOf(finding.target)}`), finding.only_in_mode && h("span.tag", null, "not in eager")),
      h("span.line", null, finding.note || capital(finding.words)),
      h("code.line.muted", null, finding.summary.split("\n")[0]))));
}

function findingList(findings, pageLength = 60) {
  const list = h("ul.findings");
  return [list, paged(list, findings, findingRow, pageLength)];
}

function dropdown(label, name, choices, state, onchange) {
  const options = choices.map(([value, text]) => h("option", { value, selected: value === (state[name] ?? "") }, text));
  return h("label.field", null, h("span", null, label),
    h("select", { name, onchange: (event) => onchange({ [name]: event.target.value }) }, options));
}

function searchBox(hint, state, update) {
  return h("label.field.search", null, h("span", null, "Search"),
    h("input", { type: "search", name: "q", value: state.q, placeholder: `${hint}  ( / )`, autocomplete: "off",
      oninput: (event) => update({ q: event.target.value }) }));
}

// A filter bar above whatever `draw(state)` returns. Typing redraws only that part.
function filtered(state, verdicts, draw) {
  const output = h("div.results");
  const update = (changes) => output.replaceChildren(h("div", null, draw(amendState(changes))));
  const choose = (label, name, choices) => dropdown(label, name, [["", "all"], ...choices], state, update);
  const plain = (values) => values.map((value) => [value, value]);
  const bar = h("form.filters", { role: "search", onsubmit: (event) => event.preventDefault() },
    searchBox("op, trigger or message", state, update),
    choose("Target", "target", TARGETS.map((target) => [target.id, target.label])),
    choose("Family", "family", FAMILIES.map((family) => [family, familyTitle(family)])),
    choose("Verdict", "verdict", [["failing", "any failure"], ...plain(verdicts)]),
    choose("Dtype", "dtype", plain(DTYPES)),
    choose("Status", "status", plain(["new", "known"])),
    h("label.check", null,
      h("input", { type: "checkbox", name: "differ", checked: Boolean(state.differ),
        onchange: (event) => update({ differ: event.target.checked ? "1" : "" }) }),
      "only where targets differ"));
  output.append(h("div", null, draw(state)));
  return [bar, output];
}

function tally(text, state) {
  const clear = FILTERS.some((name) => state[name]) && h("a", { href: linkTo({ view: state.view }) }, "Clear filters");
  return h("p.tally", { role: "status" }, text, " ", clear);
}

function copyButton(label, text) {
  const button = h("button", { "aria-live": "polite", onclick: copy }, label);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      button.textContent = "The browser refused: select the text to copy it";
    }
    setTimeout(() => (button.textContent = label), 2000);
  }
  return button;
}

const codeBlock = (text) => h("pre", { tabindex: 0 }, h("code", null, text));

// One op by dtype, value and gradient. Each mode is a target, and so a column.
function detailTable(op, targets, dtype) {
  const cells = op.cells.filter((cell) => !dtype || cell.dtype === dtype);
  const rows = [...groupBy(cells, (cell) => `${cell.dtype} ${cell.aspect}`).values()]
    .sort(([a], [b]) => DTYPES.indexOf(a.dtype) - DTYPES.indexOf(b.dtype) || byText(b.aspect, a.aspect));
  const draw = (row, target) => {
    const cell = row.find((each) => each.target === target.id);
    if (!cell) return badge("not run");
    const found = op.findings.filter((f) => f.target === target.id && f.aspect === cell.aspect && f.dtypes.includes(cell.dtype));
    const composed = op.checks.get(target.id)?.support === "composed";
    const mark = badge(cell.verdict, { known: found.length > 0 && found.every((f) => f.known), composed });
    const counts = cell.cases > 0 && h("small.muted", null, cell.failed ? ` ${cell.failed}/${cell.cases}` : ` ${cell.cases}`);
    const title = cell.reason || `${cell.failed} of ${cell.cases} cases outside the bound`;
    return h(found.length ? "a.plain" : "span", { href: found.length > 0 && findingLink(found[0]), title }, mark, counts);
  };
  return table(["dtype", "", ...targets.map(columnTitle)],
    rows.map((row) => [h("code", null, row[0].dtype), row[0].aspect, ...targets.map((target) => draw(row, target))]),
    `compact.${denseFor(targets)}`);
}

function separationTable(op, separation, targets) {
  const users = (variant) => targets.filter(({ id }) => conventionsOf(op, id)[separation.keyword]?.variant === variant);
  return h("div.separation", null,
    h("p", null, "On ", h("code", null, separation.input)),
    table(["target", separation.keyword, "result"], Object.entries(separation.results).map(([variant, result]) =>
      [users(variant).map((target) => target.label).join(", "), h("code", null, variant), h("code", null, result)]), "compact"));
}
