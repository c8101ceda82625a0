"""The totals of a run for each target, as the terminal and summary.md show them."""

from collections import defaultdict

from opconform.reports.model import Results, fails

COLUMNS = ("target", "ops", "cases", "pass", "new failures", "known", "imprecise", "unsupported")


def overview(results: Results) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    failures = results.failures
    for target in results.targets:
        cells = [cell for cell in results.cells if cell.target == target.id]
        if not cells:
            rows.append(
                (target.label, "did not start" if target.error else "not run", *"-" * (len(COLUMNS) - 2))
            )
            continue
        findings = [finding for finding in results.findings if finding.target == target.id]
        checked = {cell.op for cell in cells if cell.cases}
        counts = (
            len(checked),
            sum(cell.cases for cell in cells),
            sum(cell.cases - cell.failed for cell in cells),
            sum(finding.target == target.id for finding in failures),
            sum(finding.known and fails(finding.verdict) for finding in findings),
            sum(finding.verdict == "imprecise" for finding in findings),
            len({cell.op for cell in cells} - checked),
        )
        rows.append((target.label, *(f"{count:,}" for count in counts)))
    return rows


def pinned_settings(results: Results) -> list[str]:
    """A sentence for each group of targets that ran with the same ones."""
    groups: dict[str, list[str]] = defaultdict(list)
    for target in results.targets:
        groups["; ".join(f"{name}: {value}" for name, value in target.settings.items())].append(target.label)
    return [f"{', '.join(labels)} ran with {settings}" for settings, labels in groups.items() if settings]


def conclusion(results: Results) -> str:
    failures = len(results.failures)
    found = f"{failures} new failure{'s' * (failures != 1)}" if failures else "no new failures"
    return found.capitalize() if results.complete else f"Incomplete, with {found} so far"
