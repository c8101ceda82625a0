// Ops by targets.

function opFits(op, state, terms, targets) {
  if (state.family && op.family !== state.family) return false;
  const name = `${op.name} ${familyTitle(op.family)}`.toLowerCase();
  const unmatched = terms.filter((term) => !name.includes(term));
  if ((unmatched.length || state.status) && !op.findings.some((f) => findingFits(f, { ...state, differ: "" }, unmatched))) return false;
  if (state.dtype && !op.cells.some((cell) => cell.dtype === state.dtype)) return false;
  const verdictOn = (target) => standing(op, target.id, state.dtype).verdict;
  if (state.verdict) {
    const fits = (target) => verdictFits(verdictOn(target), state.verdict) ||
      (fails(state.verdict) && standing(op, target.id, state.dtype).findings.some((f) => f.verdict === state.verdict));
    if (!targets.some(fits)) return false;
  }
  if (!state.differ) return true;
  const apart = op.findings.some((f) => findingFits(f, { target: state.target, dtype: state.dtype, differ: "1" }, []));
  return apart || unique(TARGETS.map(verdictOn)).length > 1 || conventionsDiffer(op, TARGETS.map((target) => target.id));
}

function matrixCell(op, target, dtype) {
  const { verdict, findings, support, cells } = standing(op, target.id, dtype);
  const fresh = findings.some((finding) => !finding.known);
  const mark = badge(verdict, { known: findings.length > 0 && !fresh, composed: support === "composed" });
  if (!findings.length) return h("td", { title: verdict === "unsupported" && cells[0].reason }, mark, verdict !== "unsupported" && supportTag(support));
  const href = findings.length === 1 ? findingLink(findings[0]) : linkTo({ view: "op", op: op.name, target: target.id });
  return h("td", null, h("a.plain", { href, title: findings[0].note || findings[0].words }, mark,
    !DATA.diff && statusTag(!fresh), findings.length > 1 && h("small.muted", null, ` ×${findings.length}`)), supportTag(support));
}

function matrixRows(op, state, targets, startsFamily) {
  const opened = () => (currentState().open ?? "").split(",").filter(Boolean);
  const detail = h("tr.detail", { hidden: true });
  const toggle = h("button.toggle", { "aria-expanded": "false", "aria-label": `Dtypes of ${op.name}`, onclick: flip }, "▸");
  function show(open) {
    detail.hidden = !open;
    toggle.setAttribute("aria-expanded", String(open));
    if (open) detail.replaceChildren(h("td", { colspan: targets.length + 1 }, detailTable(op, targets, state.dtype)));
  }
  function flip() {
    show(detail.hidden);
    amendState({ open: [...opened().filter((name) => name !== op.name), ...(detail.hidden ? [] : [op.name])].join(",") });
  }
  if (state.open?.split(",").includes(op.name)) show(true);
  const differs = conventionsDiffer(op, TARGETS.map((target) => target.id));
  const row = h("tr.op", null,
    h("th", { scope: "row" }, toggle, opAnchor(op.name), differs && h("span.tag", { title: "The targets follow different conventions" }, "conventions")),
    targets.map((target) => matrixCell(op, target, state.dtype)));
  const heading = h("tr.family", null, h("th", { colspan: targets.length + 1 }, familyTitle(op.family)));
  return startsFamily ? [heading, row, detail] : [row, detail];
}

function matrixView(state) {
  const legend = h("details.legend", { open: Boolean(denseFor(TARGETS)) }, h("summary", null, "What the marks mean"),
    h("ul", null, Object.entries(MEANINGS).map(([verdict, meaning]) => h("li", null, badge(verdict), ` ${meaning}`)),
      h("li", null, badge("pass", { composed: true }), " composed: the framework lacks the op, so it was built from the framework's primitives"),
      h("li", null, badge("wrong", { known: true }), " known: listed by opconform or your baseline, so it does not fail the run")));
  return [h("h1", null, "Ops by target"), legend, filtered(state, VERDICTS, (now) => {
    const targets = TARGETS.filter((target) => !now.target || target.id === now.target);
    const terms = searchTerms(now);
    const ops = OP_LIST.filter((op) => opFits(op, now, terms, targets));
    const matrix = table(["op", ...targets.map(columnTitle)], [], `matrix.${denseFor(targets)}`);
    const more = paged(matrix.querySelector("tbody"), ops, (op, i) => matrixRows(op, now, targets, ops[i - 1]?.family !== op.family), rowsPerPage(targets));
    return [tally(`${count(ops.length)} of ${plural(OP_LIST.length, "op")}.`, now), ops.length ? [matrix, more] : nothing("No op fits these filters.")];
  })];
}
