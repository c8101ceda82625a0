// What `opconform sweep` measured.

const ulpsText = (ulps) => (ulps < 1000 ? ulps.toFixed(3) : ulps.toPrecision(3));
const sweepLink = (name) => linkTo({ view: "sweep", op: name });
const troubled = (sweep) => sweep.specials > 0 || Boolean(sweep.failure);
// Half an ulp is correct rounding. The margin is for rounding twice, through float32.
const roundsWell = (sweep) => sweep.ulps < 0.501;

function sweepCell(sweep) {
  if (!sweep || sweep.reason) return h("td", { title: sweep?.reason }, badge(sweep ? "unsupported" : "not run"));
  return h("td", null,
    sweep.measured > 0 && h(roundsWell(sweep) ? "span" : "b", null, ulpsText(sweep.ulps)),
    sweep.worst && h("small.line.muted", null, `at ${sweep.worst.input}`),
    sweep.specials > 0 && h("small.line.trouble", null, `✕ ${plural(sweep.specials, "special")}`),
    sweep.failure && h("small.line.trouble", null, `! ${count(sweep.unanswered)} without result`));
}

function sweepRow(sweeps) {
  const [{ op, dtype }] = sweeps;
  return h("tr.op", null,
    h("th", { scope: "row" }, h("a.name", { href: sweepLink(op) }, op), h("span.tag", null, dtype)),
    TARGETS.map((target) => sweepCell(sweeps.find((sweep) => sweep.target === target.id))));
}

function sweepsView(state) {
  if (OPS.get(state.op)?.sweeps.length) return sweptOpView(OPS.get(state.op));
  const largest = (sweeps) => Math.max(...sweeps.map((sweep) => sweep.ulps));
  const rows = [...groupBy(DATA.sweeps, (sweep) => `${sweep.op} ${sweep.dtype}`).values()]
    .sort((a, b) => b.some(troubled) - a.some(troubled) || largest(b) - largest(a));
  const output = h("div");
  function draw(now) {
    const terms = searchTerms(now);
    const shown = rows.filter((sweeps) => terms.every((term) => `${sweeps[0].op} ${sweeps[0].dtype}`.includes(term)) &&
      (!now.show || sweeps.some(now.show === "special" ? troubled : (sweep) => !roundsWell(sweep))));
    const list = table(["op", ...TARGETS.map(columnTitle)], [], `matrix.sweeps.${denseFor(TARGETS)}`);
    const more = paged(list.querySelector("tbody"), shown, sweepRow, rowsPerPage(TARGETS));
    output.replaceChildren(
      tally(`${count(shown.length)} of ${count(rows.length)} rows, worst first.`, now),
      ...(shown.length ? [list, more] : [nothing("No op fits these filters.")]));
  }
  const update = (changes) => draw(amendState(changes));
  draw(state);
  const ops = unique(DATA.sweeps.filter((sweep) => !sweep.reason).map((sweep) => sweep.op));
  const swept = `${plural(sum(DATA.sweeps, (sweep) => sweep.measured), "result")} of ${plural(ops.length, "op")}`;
  const facts = [`Every ${unique(DATA.sweeps.map((sweep) => sweep.dtype)).join(" and ")} value`, ...whenFacts()].join(" · ");
  return [
    DATA.complete ? [h("h1", null, `Measured ${swept}`), h("p.muted", null, facts)] : banner(false, `Incomplete, with ${swept} measured so far`, facts),
    pinnedSettings(),
    h("p", null, "The largest error in ulps, and the input that gives it. Correct rounding gives at most 0.5. ",
      "A NaN, an infinity or a zero's sign that is wrong or missing is counted apart, as a special."),
    h("form.filters", { role: "search", onsubmit: (event) => event.preventDefault() }, searchBox("op or dtype", state, update),
      dropdown("Show", "show", [["", "all"], ["inexact", "above half an ulp"], ["special", "specials and failures"]], state, update)),
    output,
  ];
}

function sweptDtype(sweeps) {
  const run = sweeps.filter((sweep) => !sweep.reason);
  const named = (sweep) => [labelOf(sweep.target),
    Object.entries(sweep.conventions).map(([keyword, variant]) => h("code.line.muted", null, `${keyword}=${variant}`))];
  const examples = run.flatMap((sweep) => [
    [sweep.worst, `the largest error, ${ulpsText(sweep.ulps)} ulps`], [sweep.special, "a wrong special value"], [sweep.failure, "no result"],
  ].filter(([sample]) => sample).map(([sample, what]) =>
    [labelOf(sweep.target), what, ...[sample.input || "several together", sample.expected, sample.actual].map((text) => h("code", null, text))]));
  const curves = run.filter((sweep) => sweep.worst && sweep.curve.length).map((sweep) => ({ label: labelOf(sweep.target), points: sweep.curve }));
  return section(sweeps[0].dtype,
    run.length > 0 && table(["target", "ulps", "measured", "misrounded", "wrong specials", "flushed", "undefined inputs", "no result"],
      run.map((sweep) => [named(sweep), sweep.measured ? ulpsText(sweep.ulps) : "–",
        ...[sweep.measured, sweep.misrounded, sweep.specials, sweep.flushed, sweep.undefined, sweep.unanswered].map(count)]), "compact"),
    sweeps.filter((sweep) => sweep.reason).map((sweep) => h("p.muted", null, `${labelOf(sweep.target)}: ${sweep.reason}`)),
    examples.length > 0 && h("figure", null, table(["target", "example of", "input", "expected", "got"], examples, "compact")),
    curves.length > 0 && errorChart(curves));
}

function sweptOpView(op) {
  return [opHeading(op), withDetails(op, () => [...groupBy(op.sweeps, (sweep) => sweep.dtype).values()].map(sweptDtype))];
}
