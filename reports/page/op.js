// One op.

function callHeading(op, target) {
  const { verdict, findings, support } = standing(op, target.id);
  const known = findings.length > 0 && findings.every((finding) => finding.known);
  return h("h3", null, target.label, badge(verdict, { known, composed: support === "composed" }), supportTag(support));
}

// Targets of one framework that are called alike share a card.
function callCards(op) {
  const manner = (target) => {
    const check = op.checks.get(target.id);
    return JSON.stringify([target.framework, check?.call || whyNoCall(op, target), conventionsOf(op, target.id)]);
  };
  return h("div.cards", null, [...groupBy(TARGETS, manner).values()].map((targets) => callCard(op, targets)));
}

const whyNoCall = (op, target) => op.cellsOn.get(target.id)?.[0].reason ?? target.error;

function callCard(op, targets) {
  const [target] = targets;
  const check = op.checks.get(target.id);
  return h("div.card", null,
    targets.map((each) => callHeading(op, each)),
    check?.call ? codeBlock(check.call) : h("p.muted", null, whyNoCall(op, target)),
    Object.entries(conventionsOf(op, target.id)).map(([keyword, { variant, source }]) =>
      h("p", null, h("code", null, `${keyword}=${variant}`), ` ${op.conventions[keyword]?.[variant] ?? ""}`,
        source && h("small.line.muted", null, source))));
}

function kindsTable(op) {
  const checks = TARGETS.map((target) => op.checks.get(target.id));
  const kinds = unique(checks.flatMap((check) => Object.keys(check?.kinds ?? {}))).sort();
  return kinds.length > 0 && h("details", null, h("summary", null, "Kinds of input that it got"),
    table(["kind", ...TARGETS.map(columnTitle)],
      kinds.map((kind) => [kind, ...checks.map((check) => count(check?.kinds[kind] ?? 0))]), `compact.${denseFor(TARGETS)}`));
}

function opView(state) {
  const op = OPS.get(state.op);
  if (!op) return [h("h1", null, "No such op"), h("p", null, "This run has no op named ", h("code", null, state.op ?? ""), ".")];
  return [opHeading(op), withDetails(op, () => opBody(op, state))];
}

function opHeading(op) {
  const family = h("a.tag", { href: !IS_SWEEP && linkTo({ view: "matrix", family: op.family }) }, familyTitle(op.family));
  return [
    h("h1", null, h("span.name", null, op.name), family),
    h("div.lead", null, h("p", null, h("code", null, op.signature)),
      (op.definition ?? "").split("\n\n").map((paragraph) => h("p", null, paragraph))),
  ];
}

function opBody(op, state) {
  const findings = op.findings.filter((finding) => !state.target || finding.target === state.target);
  const curves = TARGETS.map((target) => ({ label: target.label, points: op.checks.get(target.id)?.ulps ?? [] }))
    .filter((curve) => curve.points.length);
  const found = findings.length > 0 && section(`Findings${state.target ? ` on ${labelOf(state.target)}` : ""} (${findings.length})`, findingList(findings, 8));
  return [
    state.target && found,
    section("How each target is called", callCards(op)),
    op.separations.length > 0 && section("Where the conventions disagree", op.separations.map((each) => separationTable(op, each, TARGETS))),
    !state.target && found,
    curves.length > 0 && section("Error in float32", errorChart(curves)),
    op.cells.length > 0 && section("By dtype", detailTable(op, TARGETS), kindsTable(op)),
  ];
}
