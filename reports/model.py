"""The contents of results.json. Numbers of a case are held as text, so that NaN and 2**60 survive JSON."""

from typing import Any, Literal, get_args

from msgspec import Struct, field

FORMAT = 1
SWEEP = "sweep"
"""The profile in the results of `opconform sweep`."""

Aspect = Literal["value", "gradient"]
Verdict = Literal["unsupported", "pass", "imprecise", "wrong", "error", "timeout", "crash"]
Support = Literal["native", "composed", "unsupported", "user"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""From best to worst."""


def worst(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=VERDICTS.index)


def fails(verdict: Verdict, strict: bool = False) -> bool:
    return VERDICTS.index(verdict) > VERDICTS.index("pass" if strict else "imprecise")


class Target(Struct):
    id: str
    framework: str
    version: str
    device: str = "cpu"
    error: str = ""
    """Why it did not start."""
    mode: str = "eager"
    settings: dict[str, str] = {}
    """The GPU's name, and the settings that were pinned because they change results."""

    @property
    def variant(self) -> list[str]:
        return [part for part in (self.device, self.mode) if part not in ("cpu", "eager")]

    @property
    def label(self) -> str:
        place = self.id.partition("@")[2]
        return " ".join([self.framework, self.version, *self.variant, *[f"at {place}"] * bool(place)]).strip()


class Cell(Struct):
    op: str
    target: str
    dtype: str
    mode: str
    aspect: Aspect
    verdict: Verdict
    cases: int
    """Distinct cases that were run and judged."""
    failed: int = 0
    reason: str = ""
    """Why all of its cases, or some, are unsupported."""


class Tensor(Struct, omit_defaults=True):
    label: str
    dtype: str
    shape: list[int]
    values: list[str]
    """A window of the elements in row-major order, from `start` on."""
    start: int = 0
    layout: str = ""


class Outcome(Struct, omit_defaults=True):
    """What one target gave on a finding's case."""

    target: str
    verdict: Verdict
    actual: Tensor | None = None
    offending: list[int] = []
    """Row-major positions, among those in the window."""
    message: str = ""


class Finding(Struct):
    id: str
    op: str
    target: str
    aspect: Aspect
    verdict: Verdict
    known: bool
    repro: str
    mode: str = "eager"
    only_in_mode: bool = False
    """The eager call gets its case right."""
    trigger: list[str] = []
    words: str = ""
    """The trigger as a clause."""
    ordinary: bool = True
    """Whether it shows without non-finite, extreme, empty or invalid input."""
    symptoms: list[str] = []
    messages: list[str] = []
    """What the text of its exceptions has in common."""
    summary: str = ""
    dtypes: list[str] = []
    cases: int = 0
    error: float = 0.0
    """The largest |actual - expected| / (|actual| + |expected|) among its wrong values, if it is new."""
    numbers: str = ""
    """Which of the op's generated cases show it; see `case_sets`."""
    erratic: bool = False
    """Whether one input can give different results, as when a kernel reads stale memory."""
    case: str = ""
    """The shrunk case, as a literal that can be replayed."""
    elements: int = 0
    inputs: list[Tensor] = []
    options: dict[str, str] = {}
    expected: Tensor | None = None
    allowed: list[str] = []
    outcomes: list[Outcome] = []
    """Its own target's comes first."""
    script: str = ""
    note: str = ""
    link: str = ""
    remarks: list[str] = []
    """What opconform noticed, such as another convention that fits."""


class Fixed(Struct):
    """A known divergence or baseline entry that did not reproduce."""

    id: str
    op: str
    target: str
    words: str
    in_baseline: bool = False


class Convention(Struct):
    variant: str
    source: str = ""


class Check(Struct):
    """One op on one target."""

    op: str
    target: str
    support: Support
    call: str = ""
    conventions: dict[str, Convention] = {}
    kinds: dict[str, int] = {}
    """How many judged cases had each kind of input."""
    judged: dict[Aspect, str] = {}
    """Which of the op's generated cases were judged; see `case_sets`."""
    vacuous: int = 0
    skipped: int = 0
    """Cases not run, because they would only have repeated a crash or a hang."""
    ulps: list[tuple[int, float]] = []
    """The largest float32 error in ulps, by the decimal exponent of the input."""
    digest: str = ""
    """Of its cases, where they are not those of the op's `digest`."""


class Separation(Struct):
    """The smallest input that was found to tell two variants of a convention apart."""

    keyword: str
    input: str
    results: dict[str, str]


class OpInfo(Struct):
    name: str
    family: str
    signature: str = ""
    definition: str = ""
    differentiable: bool = False
    conventions: dict[str, dict[str, str]] = {}
    separations: list[Separation] = []
    digest: str = ""
    """Of the cases: two runs with one digest checked the same ones."""


class Sample(Struct):
    """One input of a sweep."""

    input: str
    expected: str
    actual: str


class Sweep(Struct):
    """A unary op on every value of one dtype. `measured`, `undefined` and `unanswered` add up to them all."""

    op: str
    target: str
    dtype: str
    reason: str = ""
    """Why it is unsupported."""
    conventions: dict[str, str] = {}
    measured: int = 0
    misrounded: int = 0
    """Measured inputs whose result is not the nearest value of its dtype."""
    ulps: float = 0.0
    """The largest error, leaving out wrong special values."""
    worst: Sample | None = None
    curve: list[tuple[int, float]] = []
    """The largest error by the decimal exponent of the input."""
    specials: int = 0
    """Measured inputs with a NaN, an infinity, a zero's sign or a truth value that is wrong or missing."""
    special: Sample | None = None
    flushed: int = 0
    """Measured inputs that are excused because the framework flushes subnormals."""
    undefined: int = 0
    unanswered: int = 0
    """Inputs whose call raised, crashed or hung."""
    failure: Sample | None = None
    """Its `actual` is the message. Its `input` is empty if no input fails by itself."""


EVERY_TARGET = ""


class OpResult(Struct):
    """All that checking one op gives."""

    op: OpInfo
    targets: list[Target] = []
    checks: list[Check] = []
    cells: list[Cell] = []
    findings: list[Finding] = []
    fixed: list[Fixed] = []
    problems: list[str] = []
    bad_usage: bool = False
    """The problem is in the user's own input."""
    sweeps: list[Sweep] = []
    notes: dict[str, list[str]] = {}
    """What a pass would hide about the user's own examples or function, by target id or `EVERY_TARGET`."""


class Run(Struct):
    """What was asked for."""

    opconform: str = ""
    started: str = ""
    seconds: float = 0.0
    profile: str = "quick"
    cases: int | None = None
    ops: list[str] = []
    """Every op that was selected, in this shard or another."""
    dtypes: list[str] = []
    aspects: list[Aspect] = []
    strict: bool = False
    known: bool = True
    impls: list[str] = []
    shard: tuple[int, int] | None = None


class Results(Struct):
    format: int
    complete: bool
    seed: int
    targets: list[Target]
    cells: list[Cell]
    findings: list[Finding]
    run: Run = field(default_factory=Run)
    ops: list[OpInfo] = []
    checks: list[Check] = []
    fixed: list[Fixed] = []
    problems: list[str] = []
    """Why the run is incomplete. None of these is charged to a framework."""
    sweeps: list[Sweep] = []
    """What `opconform sweep` measured. Such results have no cells or findings."""

    @property
    def failures(self) -> list[Finding]:
        """The findings that fail the run."""
        return [f for f in self.findings if not f.known and fails(f.verdict, self.run.strict)]

    @property
    def labels(self) -> dict[str, str]:
        return {target.id: target.label for target in self.targets}

    def add(self, part: "OpResult | Results") -> None:
        for target in part.targets:
            ids = [each.id for each in self.targets]
            if target.id not in ids:
                self.targets.append(target)
            elif not self.targets[ids.index(target.id)].error:
                self.targets[ids.index(target.id)] = target
        self.ops += [part.op] if isinstance(part, OpResult) else part.ops
        self.sweeps += part.sweeps
        self.checks += part.checks
        self.cells += part.cells
        # A primitive's fault can come from its own check, and from that of an op composed with it.
        have = {(finding.target, finding.id) for finding in self.findings}
        self.findings += [finding for finding in part.findings if (finding.target, finding.id) not in have]
        self.fixed += part.fixed
        self.problems += [problem for problem in part.problems if problem not in self.problems]

    @property
    def checked_anything(self) -> bool:
        return any(cell.cases for cell in self.cells) or any(not sweep.reason for sweep in self.sweeps)

    def require_a_checked_case(self) -> None:
        if not self.problems and not self.checked_anything:
            rows: list[Cell | Sweep] = [*self.cells, *self.sweeps]
            reason = next((row.reason for row in rows if row.reason), "")
            because = reason and f": no target supports what was selected ({reason})"
            self.problems.append(f"nothing was checked{because}")

    def sort(self) -> None:
        """Into an order that does not depend on how the work was spread."""
        self.ops.sort(key=lambda op: op.name)
        for rows in (self.checks, self.cells, self.fixed, self.sweeps):
            rows.sort(key=lambda row: row.op)
        self.findings.sort(key=lambda finding: (*severity(finding), finding.op, finding.target, finding.id))


def severity(finding: Finding) -> tuple[Any, ...]:
    """Sorts the worst first: new before known, and a silent wrong answer on ordinary input above all."""
    order = ("wrong", "crash", "timeout", "error", "imprecise", "unsupported", "pass")
    reach = "float32" not in finding.dtypes, finding.aspect != "value", -finding.cases
    return (
        finding.verdict == "imprecise",
        finding.known,
        not finding.ordinary,
        order.index(finding.verdict),
        *reach,
    )
