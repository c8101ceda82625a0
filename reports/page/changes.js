// A diff of two runs, and the history of several.

const DIFF_SECTIONS = {
  regressions: "Regressions", fixes: "Fixes", conventions: "Changed conventions",
  accuracy: "Changes in accuracy", support: "Support gained or lost", not_compared: "Not compared",
};

function changeRow(change) {
  const state = (text) => (SIGNS[text] ? badge(text) : text);
  const href = change.id ? linkTo({ view: "finding", id: change.id, target: change.finding_target }) : opLink(change.op);
  return h("tr", null,
    h("td", null, h("a.name", { href }, change.op), change.aspect === "gradient" && " gradient",
      DATA.diff.new.length > 1 && h("small.line.muted", null, change.target)),
    h("td", null, state(change.old)), h("td", null, state(change.new)),
    h("td", null, capital(change.detail), change.summary && h("span.line.muted", null, change.summary.split("\n")[0])));
}

function diffView(state) {
  const { diff } = DATA;
  const found = `${plural(diff.regressions.length, "regression")}, ${plural(diff.fixes.length, "fix", "fixes")}`;
  const sections = Object.entries(DIFF_SECTIONS);
  const chosen = sections.filter(([name]) => !state.show || state.show === name);
  return [
    banner(diff.complete && !diff.regressions.length, diff.complete ? found : `Incomplete, with ${found} so far`,
      `From ${diff.old.join(", ")} to ${diff.new.join(", ")} · ${runFacts()}`),
    pinnedSettings(),
    h("ul.counts.card", null, sections.map(([name, title]) => h("li", null,
      h("a.plain", { href: linkTo({ view: "diff", show: state.show === name ? "" : name }), "aria-current": state.show === name && "true" },
        h("b", null, count(diff[name].length)), h("span", null, title.toLowerCase()))))),
    chosen.map(([name, title]) => {
      if (!diff[name].length) return state.show && nothing(`${title}: none.`);
      const list = table(["op", "old", "new", "what"], [], "changes");
      return section(`${title} (${diff[name].length})`, list, paged(list.querySelector("tbody"), diff[name], changeRow, state.show ? PAGE_LENGTH : 25));
    }),
  ];
}

function historyView(state) {
  const runs = DATA.history.map((run) => ({ ...run, checked: new Set(run.checked), verdicts: new Map(run.findings.map((f) => [f[0], f[4]])) }));
  const rows = [...new Map(runs.flatMap((run) => run.findings).map((finding) => [finding[0], finding])).values()]
    .map(([id, op, framework, aspect, , words]) => ({ id, op, framework, aspect, words,
      states: runs.map((run) => run.verdicts.get(id) ?? (run.checked.has(`${framework} ${op}`) ? "not seen" : "not run")) }))
    .sort((a, b) => byText(a.op, b.op));
  const changed = rows.filter((row) => unique(row.states.filter((each) => each !== "not run")).length > 1);
  const shown = state.all ? rows : changed;
  const heading = (run) => [run.started.slice(0, 16).replace("T", " "),
    h("small.line.muted", null, `${run.targets.join(", ")}; seed ${run.seed}${run.complete ? "" : "; incomplete"}`)];
  const totals = h("tr", null, h("th", { scope: "row" }, "failing findings"),
    runs.map((run) => h("td", null, count(run.findings.filter((finding) => fails(finding[4])).length))));
  const list = table(["finding", ...runs.map(heading)], [totals]);
  const current = new Set(DATA.findings.map((finding) => finding.id));
  const more = paged(list.querySelector("tbody"), shown, (row) => h("tr", null,
    h("td", null, h(current.has(row.id) ? "a.name" : "b.name", { href: current.has(row.id) && linkTo({ view: "finding", id: row.id }) }, row.op),
      `${row.aspect === "gradient" ? " gradient" : ""} on ${row.framework}`, h("span.line.muted", null, row.words)),
    row.states.map((each) => h("td", null, badge(each)))));
  return [h("h1", null, `History of ${runs.length} runs`),
    h("p.tally", null, `${count(changed.length)} of ${plural(rows.length, "finding")} came or went. `,
      h("a", { href: linkTo({ view: "history", all: state.all ? "" : "1" }) }, state.all ? "Show only those" : "Show all"),
      h("span.line", null, "“Not seen” is not proof of a fix: opconform diff replays the case.")),
    list, more];
}
