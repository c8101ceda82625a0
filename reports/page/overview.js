// The first screen, and the list of findings.

function banner(good, title, detail) {
  return h(`div.banner.${good ? "good" : "bad"}`, null,
    h("h1", null, h("span", { "aria-hidden": "true" }, good ? "✓ " : "✕ "), title),
    h("p", null, detail),
    DATA.problems.map((problem) => h("pre.problem", null, problem)));
}

function whenFacts() {
  const { impls, started, seconds } = DATA.run;
  return [...impls, started && `${started.slice(0, 16).replace("T", " ")} UTC`, `${seconds} s`].filter(Boolean);
}

function runFacts() {
  const { run } = DATA;
  const cases = sum(OP_LIST, (op) => sum(op.cells, (cell) => cell.cases));
  return [
    DATA.complete ? "Complete run" : "Incomplete run",
    plural(OP_LIST.filter((op) => op.cells.some((cell) => cell.cases)).length, "op"),
    plural(cases, "check"),
    run.cases ? `${count(run.cases)} cases per op` : `${run.profile} profile`,
    `seed ${DATA.seed}`,
    run.shard && `shard ${run.shard.join("/")}`,
    run.strict && "strict",
    ...whenFacts(),
  ].filter(Boolean).join(" · ");
}

const GROUPS = [
  ["pass", "pass", (verdict) => verdict === "pass"],
  ["imprecise", "imprecise", (verdict) => verdict === "imprecise"],
  ["failing", "diverge", fails],
  ["unsupported", "not checked", (verdict) => ["unsupported", "not run"].includes(verdict)],
];

function totalsOf(target) {
  const standings = OP_LIST.map((op) => standing(op, target.id));
  const groups = GROUPS.map(([verdict, word, test]) => ({ verdict, word,
    number: standings.filter((each) => test(each.verdict)).length, href: linkTo({ view: "matrix", target: target.id, verdict }) }));
  const fresh = sum(standings, (each) => each.findings.filter(failsRun).length);
  return {
    groups,
    cases: sum(standings, (each) => sum(each.cells, (cell) => cell.cases)),
    composed: standings.filter((each) => each.support === "composed").length,
    bar: h("div.bar", { "aria-hidden": "true" }, groups.map((group) => h(`span.${group.verdict}`, { style: `flex-grow:${group.number}` }))),
    news: fresh > 0 && h("a", { href: linkTo({ view: "findings", target: target.id, status: "new" }) }, plural(fresh, "new failure")),
  };
}

function targetCard(target) {
  const { groups, cases, composed, bar, news } = totalsOf(target);
  const head = h("h3", null, target.label, h("span.tag", null, target.device));
  const place = target.place && h("p.muted", null, target.place);
  if (!cases) return h("div.card", null, head, place, badge("not run"), h("p", null, target.error || "Nothing was checked on it."));
  return h("div.card", null, head, place, bar,
    h("ul.counts", null, groups.map(({ verdict, word, number, href }) => h("li", null,
      h("a.plain", { href }, h(`b.${verdict}`, null, count(number)), h("span", null, word))))),
    h("p.muted", null, `Ops by their worst verdict${composed ? `, ${composed} of them composed` : ""}. ${plural(cases, "check")}.`),
    news, target.error && h("p", null, target.error));
}

// Many cards would push the findings off the first screen.
function targetTable() {
  const rows = TARGETS.map((target) => {
    const { groups, cases, composed, bar, news } = totalsOf(target);
    return [target.label, target.device, bar, ...groups.map(({ number, href }) => h("a.plain", { href }, count(number))),
      count(composed), count(cases), [news, target.error && h("span.line", null, target.error)]];
  });
  return table(["target", "device", "ops by their worst verdict", ...GROUPS.map(([, word]) => word), "composed", "checks", ""], rows, "compact.totals");
}

function pinnedSettings() {
  const text = (target) => Object.entries(target.settings).map(([name, value]) => `${name}: ${value}`).join(" · ");
  return [...groupBy(TARGETS.filter(text), text)].map(([settings, targets]) =>
    h("p.muted", null, `${targets.map((target) => target.label).join(", ")} ran with ${settings}`));
}

// A fault of the eager call shows in every mode too, under the same id.
const firstFew = (findings) => [...groupBy(findings, (finding) => finding.id).values()].slice(0, 10).map(([first]) => first);

function overviewView() {
  const failures = DATA.findings.filter(failsRun).length;
  const found = failures ? plural(failures, "new failure") : "no new failures";
  const title = DATA.complete ? capital(found) : `Incomplete, with ${found} so far`;
  const [fresh, known] = [false, true].map((state) => DATA.findings.filter((finding) => finding.known === state));
  const top = (heading, findings, status) => findings.length > 0 && section(`${heading} (${count(findings.length)})`,
    h("ul.findings", null, firstFew(findings).map(findingRow)),
    findings.length > firstFew(findings).length && h("p", null, h("a", { href: linkTo({ view: "findings", status }) }, `All ${count(findings.length)} ${status} findings`)));
  const [serious, mild] = [true, false].map((state) => fresh.filter((finding) => failsRun(finding) === state));
  return [
    banner(DATA.complete && !failures, title, runFacts()),
    denseFor(TARGETS) ? targetTable() : h("div.cards", null, TARGETS.map(targetCard)),
    pinnedSettings(),
    top("New failures, worst first", serious, "new"),
    top("Known divergences, worst first", known, "known"),
    top("New, but only imprecise", mild, "new"),
    DATA.fixed.length > 0 && section(`Known, but did not reproduce (${DATA.fixed.length})`,
      table(["op", "target", "trigger", "listed in"], DATA.fixed.map((each) =>
        [opAnchor(each.op), labelOf(each.target), each.words, each.in_baseline ? "your baseline" : "opconform"]))),
  ];
}

function findingsView(state) {
  return [h("h1", null, "Findings"), filtered(state, VERDICTS.slice(2), (now) => {
    const terms = searchTerms(now);
    const findings = DATA.findings.filter((finding) => findingFits(finding, now, terms));
    return [tally(`${count(findings.length)} of ${plural(DATA.findings.length, "finding")}, worst first.`, now), findingList(findings)];
  })];
}
