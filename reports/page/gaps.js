// What was not checked, and why.

function opChips(names) {
  return h("p.chips", null, names.map((name) => [opAnchor(name), " "]));
}

function gapsOf(target) {
  const checks = DATA.checks.filter((check) => check.target === target.id);
  const cells = OP_LIST.flatMap((op) => op.cellsOn.get(target.id)?.filter((cell) => cell.reason) ?? []);
  const whole = new Set(checks.filter((check) => check.support === "unsupported").map((check) => check.op));
  const byReason = (some, extent) => table(["why", "what", "ops"],
    [...groupBy(some, (cell) => cell.reason)].sort((a, b) => b[1].length - a[1].length)
      .map(([reason, group]) => [reason, extent(group), opChips(unique(group.map((cell) => cell.op)))]), "gaps");
  // Short lists start open. Long ones are drawn when first opened.
  const block = (title, number, draw) => number > 0 && h("details",
    { open: number <= 5, ontoggle: (event) => event.target.children.length < 2 && event.target.append(draw()) },
    h("summary", null, `${title} (${count(number)})`));
  const opsIn = (some) => unique(some.map((cell) => cell.op)).length;
  const absent = cells.filter((cell) => whole.has(cell.op));
  const [dtypes, partly] = [true, false].map((state) => cells.filter((cell) => !whole.has(cell.op) && (cell.verdict === "unsupported") === state));
  const notRun = OP_LIST.filter((op) => !op.checks.has(target.id)).map((op) => op.name);
  const composed = checks.filter((check) => check.support === "composed").map((check) => check.op);
  const dropped = checks.filter((check) => check.skipped || check.vacuous);
  const blocks = [
    block("Ops that were not run", notRun.length, () => opChips(notRun)),
    block("Unsupported ops", whole.size, () => byReason(absent, () => "the whole op")),
    block("Ops with no native form, checked as composed from primitives", composed.length, () => opChips(composed)),
    block("Ops with unsupported dtypes or gradients", opsIn(dtypes), () => byReason(dtypes, cellNames)),
    block("Ops with unsupported options", opsIn(partly), () => byReason(partly, () => "some cases")),
    block("Ops with cases that were not counted", dropped.length, () => table(
      ["op", "proved nothing (undefined, a bound too wide, or a primitive's failure)", "skipped (would repeat a crash or hang)"],
      dropped.map((check) => [opAnchor(check.op), count(check.vacuous), count(check.skipped)]), "compact")),
  ].filter(Boolean);
  return section(target.label, target.error && h("pre.problem", null, target.error), blocks.length ? blocks : nothing("Everything that was selected was checked."));
}

function gapsView() {
  const { run } = DATA;
  const limits = [
    run.dtypes.length > 0 && `Only these dtypes were selected: ${run.dtypes.join(", ")}.`,
    run.aspects.length === 1 && `Only the ${run.aspects[0]} aspect was selected.`,
    run.shard && `This is shard ${run.shard.join(" of ")}; the other shards hold the other ops.`,
    `Modes: ${unique(DATA.cells.map((cell) => cell.mode)).join(", ") || "none"}. Devices: ${unique(TARGETS.map((target) => target.device)).join(", ")}. No other was run.`,
  ];
  return [h("h1", null, "What was not checked"), h("p", null, limits.filter(Boolean).join(" ")),
    DATA.problems.map((problem) => h("pre.problem", null, problem)), TARGETS.map(gapsOf)];
}
