// One finding.

const ROWS_AT_FIRST = 24;

function comparisonTable(finding) {
  const { expected, outcomes, allowed } = finding;
  const fitting = (outcome) => outcome.actual && expected && shapeText(outcome.actual.shape) === shapeText(expected.shape);
  const headings = [expected?.label ?? "", "expected", "allowed error", ...outcomes.map((outcome) => labelOf(outcome.target))];
  const form = (tensor) => tensor && h("span.muted", null, `${tensor.dtype} ${shapeText(tensor.shape)}`);
  const due = expected ? form(expected) : "an exception";
  const result = table(headings, [["", due, "", ...outcomes.map((o) => [badge(o.verdict), h("br"), form(o.actual)])]], "values");
  const start = expected?.start ?? 0;
  const positions = (expected?.values ?? []).map((_, i) => start + i);
  const offending = new Set(outcomes[0].offending ?? []);
  // In a long result the offending elements come first.
  if (positions.length > ROWS_AT_FIRST) positions.sort((a, b) => offending.has(b) - offending.has(a) || a - b);
  const cell = (outcome, position) => {
    const off = outcome.offending?.includes(position);
    return h(`td.${off ? `off.${outcome.verdict === "imprecise" ? "mild" : ""}` : ""}`, null, fitting(outcome) ? valueAt(outcome.actual, position) : "",
      off && h("span.sign", { role: "img", "aria-label": "outside the bound" }, SIGNS[outcome.verdict]));
  };
  const limit = (text) => (text === "inf" ? "any" : text && text !== "0" ? `± ${text}` : "exact");
  const more = paged(result.querySelector("tbody"), positions, (position) => h("tr", null,
    h("th", { scope: "row" }, expected.shape.length ? indexText(position, expected.shape) : "[]"),
    h("td", null, valueAt(expected, position)), h("td.muted", null, limit(allowed[position - start])),
    outcomes.map((outcome) => cell(outcome, position))), ROWS_AT_FIRST);
  const misshapen = outcomes.filter((outcome) => outcome.actual && !fitting(outcome));
  return [
    result, more,
    expected && sizeOf(expected.shape) > positions.length &&
      h("p.muted", null, `The report keeps ${count(positions.length)} of ${count(sizeOf(expected.shape))} elements, around the first that offends.`),
    misshapen.map((outcome) => tensorGrid({ ...outcome.actual, label: labelOf(outcome.target) })),
    outcomes.filter((outcome) => outcome.message).map((outcome) =>
      h("figure", null, h("figcaption", null, labelOf(outcome.target)), h("pre.message", { tabindex: 0 }, outcome.message))),
  ];
}

function pictures(finding) {
  const first = finding.outcomes[0].offending?.[0] ?? 0;
  const imageLike = (tensor) => tensor && tensor.shape.length >= 3;
  const results = [["expected", finding.expected], ...finding.outcomes.map((o) => [labelOf(o.target), o.actual, o.offending])]
    .filter(([, tensor]) => imageLike(tensor))
    .map(([title, tensor, marked]) => ({ title, marked, plane: planeOf(tensor, first) }))
    .filter((each) => each.plane);
  const boxes = boxFigure(finding);
  const inputs = boxes ? [] : finding.inputs.filter((tensor) => imageLike(tensor) && tensor.label !== "cotangent" && planeOf(tensor));
  if (!boxes && !inputs.length && !results.length) return null;
  const reach = reachOf(results.slice(0, 1).map((each) => each.plane));
  return section("Pictures",
    h("div.figures", null, boxes, inputs.map((tensor) => heatMap(tensor.label, planeOf(tensor), reachOf([planeOf(tensor)]))),
      results.map(({ title, plane, marked }) => heatMap(title, plane, reach, marked))),
    (results.length || inputs.length) > 0 &&
      h("p.muted", null, "One plane of the last two axes. Stronger is larger; blue is positive and orange negative; ✕ offends; ? is NaN."));
}

function findingView(state) {
  const twins = DATA.findings.filter((each) => each.id === state.id);
  const finding = twins.find((each) => each.target === state.target) ?? twins[0];
  if (!finding) return [h("h1", null, "No such finding"), h("p", null, "This run has no finding with the id ", h("code", null, state.id ?? ""), ".")];
  return [
    h("h1", null, opAnchor(finding.op), finding.aspect === "gradient" && " gradient", ` on ${labelOf(finding.target)}`),
    withDetails(OPS.get(finding.op), () => findingBody(finding)),
  ];
}

function findingBody(finding) {
  const options = Object.entries(finding.options);
  const siblings = OPS.get(finding.op).findings.filter((each) => each !== finding);
  return [
    h("p.facts", null, badge(finding.verdict), statusTag(finding.known), supportTag(OPS.get(finding.op).checks.get(finding.target)?.support),
      h("span.muted", null, [finding.dtypes.join(", "), finding.mode === "eager" && "eager", plural(finding.cases, "case"), `id ${finding.id}`].filter(Boolean).join(" · ")),
      copyButton("Copy link", () => location.href)),
    h("div.lead", null,
      h("p.trigger", null, `${capital(finding.words)}:`), h("p", null, h("code", null, finding.summary.split("\n")[0])),
      finding.only_in_mode && h("p", null, `The ${finding.mode} mode causes it: the eager call does not have this fault.`),
      finding.note && h("p", null, finding.note), finding.remarks.map((remark) => h("p", null, remark)),
      /^https?:\/\//.test(finding.link) && h("p", null, "Upstream: ", h("a", { href: finding.link, rel: "noreferrer" }, finding.link))),
    section("Minimal input",
      h("div.figures", null, finding.inputs.map(tensorGrid)),
      options.length > 0 && h("p.options", null, options.map(([name, text]) => h("code", null, `${name}=${text}`)))),
    section(finding.aspect === "gradient" ? "Gradient on each target" : "Result on each target", comparisonTable(finding)),
    pictures(finding),
    section("Script",
      h("p.facts", null, copyButton("Copy script", () => finding.script), h("code.muted", null, finding.repro)),
      codeBlock(finding.script)),
    siblings.length > 0 && section(`Other findings in ${finding.op}`, findingList(siblings, 6)),
  ];
}
