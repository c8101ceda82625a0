// The results, indexed. reports/page_data.py writes them.

const DATA = JSON.parse(document.getElementById("data").textContent);
const IS_SWEEP = DATA.run.profile === "sweep" && !DATA.diff;
const VERDICTS = ["unsupported", "pass", "imprecise", "wrong", "error", "timeout", "crash"];
const DTYPES = ["float32", "float64", "float16", "bfloat16", "int8", "int16", "int32", "int64", "uint8", "bool"];
const worstOf = (verdicts) => VERDICTS[verdicts.reduce((rank, each) => Math.max(rank, VERDICTS.indexOf(each)), 0)];
const fails = (verdict) => VERDICTS.indexOf(verdict) > VERDICTS.indexOf("imprecise");

// A table comes as columns: each has its distinct values, and for each row the number of its value.
function rowsOf(columns) {
  const rows = columns.op[1].map(() => ({}));
  for (const [name, [values, numbers]] of Object.entries(columns)) {
    for (let i = 0; i < rows.length; i++) rows[i][name] = values[numbers[i]];
  }
  return rows;
}
for (const kind of ["cells", "checks", "findings", "sweeps"]) DATA[kind] = rowsOf(DATA[kind]);

const placeOf = (target) => (target.id.includes("@") && target.label.match(/ at .*/)?.[0]) || "";
const shortLabel = (target) => target.label.replace(placeOf(target), "");
// A framework's devices and modes stand side by side, even when they come from several runs.
const IN_ORDER = DATA.diff ? DATA.targets : [...groupBy(DATA.targets, (target) => target.framework).values()].flat();
const TARGETS = IN_ORDER.map((target) => {
  const twins = DATA.targets.filter((each) => shortLabel(each) === shortLabel(target));
  const label = DATA.diff ? `${shortLabel(target)} (${target.id.slice(0, 3)})` : twins.length > 1 ? target.label : shortLabel(target);
  return { ...target, place: placeOf(target), label };
});
const LABELS = new Map(TARGETS.map((target) => [target.id, target.label]));
const labelOf = (id) => LABELS.get(id) ?? id;

const OPS = new Map();
function opNamed(name) {
  if (!OPS.has(name)) {
    OPS.set(name, { name, family: "other", conventions: {}, separations: [], cells: [], cellsOn: new Map(), findings: [], sweeps: [], checks: new Map() });
  }
  return OPS.get(name);
}
for (const op of DATA.ops) Object.assign(opNamed(op.name), op);
for (const check of DATA.checks) opNamed(check.op).checks.set(check.target, check);
for (const finding of DATA.findings) opNamed(finding.op).findings.push(finding);
for (const sweep of DATA.sweeps) opNamed(sweep.op).sweeps.push(sweep);
for (const [name, cells] of groupBy(DATA.cells, (cell) => cell.op)) {
  Object.assign(opNamed(name), { cells, cellsOn: groupBy(cells, (cell) => cell.target) });
}
for (const [name, packed] of DATA.details) opNamed(name).packed = packed;
const NOT_RUN = DATA.run.shard || DATA.diff ? [] : DATA.run.ops.filter((name) => !OPS.has(name));
for (const name of NOT_RUN) opNamed(name).family = "not run";

const byText = (a, b) => (a < b ? -1 : +(a > b));
const OP_LIST = [...OPS.values()].sort((a, b) => byText(a.family, b.family) || byText(a.name, b.name));
const FAMILIES = unique(OP_LIST.map((op) => op.family));
const familyTitle = (family) => family.replaceAll("_", " ");
const failsRun = (finding) => !finding.known && (DATA.run.strict || fails(finding.verdict));

const MARKS = DATA.marks.map(([target, verdict]) => ({ target, verdict }));
for (const finding of DATA.findings) {
  const { op, words, summary, note, id, target } = finding;
  finding.text = [op, familyTitle(opNamed(op).family), words, summary, note, id, labelOf(target), finding.only_in_mode ? "not in eager" : ""].join(" ").toLowerCase();
  finding.outcomes = finding.marks.map((number) => MARKS[number]);
}

// Adds the tensors, scripts and curves to an op's rows. They stay compressed until a view needs them.
async function unpack(op) {
  const bytes = Uint8Array.from(atob(op.packed), (letter) => letter.charCodeAt(0));
  const details = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
  for (const [kind, rows] of Object.entries(details)) {
    [...op[kind].values()].forEach((row, i) => Object.assign(row, rows[i]));
  }
  op.packed = null;
}

// One op on one target, over one dtype or all.
function standing(op, target, dtype) {
  const cells = (op.cellsOn.get(target) ?? []).filter((cell) => !dtype || cell.dtype === dtype);
  const findings = op.findings.filter((each) => each.target === target && (!dtype || each.dtypes.includes(dtype)));
  const verdict = cells.length ? worstOf(cells.map((cell) => cell.verdict)) : "not run";
  return { cells, findings, verdict, support: op.checks.get(target)?.support };
}

function conventionsOf(op, target) {
  const check = op.checks.get(target);
  return check && check.support !== "unsupported" ? check.conventions : {};
}

// Whether some target that ran a finding's case does not share its verdict.
const setsApart = (finding) =>
  finding.outcomes.slice(1).some(({ verdict }) => verdict !== "unsupported" && verdict !== finding.verdict);

function conventionsDiffer(op, targets) {
  return Object.keys(op.conventions).some(
    (keyword) => unique(targets.map((id) => conventionsOf(op, id)[keyword]?.variant).filter(Boolean)).length > 1,
  );
}
