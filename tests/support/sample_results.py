"""Small results to test what is made from them."""

from msgspec.structs import replace

from opconform.reports import case_sets
from opconform.reports.model import (
    FORMAT,
    Cell,
    Check,
    Finding,
    OpInfo,
    Outcome,
    Results,
    Run,
    Target,
    Tensor,
)

MARKUP = '</script><img src=x onerror=alert(1)><!-- "*[a](b)|`c`]]> & {{data}} \x1b[2J'
NUMBERS = ["nan", "inf", "-inf", "-0.0", "9007199254740993"]


def sample(text="plain", op="relu", **run):
    tensor = Tensor("x", "float32", [5], NUMBERS)
    finding = Finding(
        "0123456789", op, "torch", "value", "error", False, "repro/torch-relu-0123456789.py",
        trigger=["nan"], symptoms=["raised"], words=text, summary=text, note=text, link=f"javascript:{text}", dtypes=["float32"],
        inputs=[tensor], options={"mode": text}, expected=replace(tensor, label="result"), allowed=["0"] * 5,
        outcomes=[Outcome("torch", "error", tensor, [0], text)], script=f"# {text!r}\n",
    )  # fmt: skip
    return Results(
        FORMAT, True, 0, [Target("torch", "torch", "2.16.0")],
        [Cell(op, "torch", "float32", "eager", "value", "error", 9, 1, text)], [finding],
        Run(**{"ops": [op], "started": "2027-01-01T00:00:00+00:00"} | run),
        [OpInfo(op, "activations", text, text)], [Check(op, "torch", "native", text)],
    )  # fmt: skip


def moved(results, device, modes, **settings):
    """The results of one target, as if it had run on that device and in each of those modes."""
    [old] = results.targets
    copy = replace(results, targets=[], cells=[], findings=[], checks=[])
    for mode in modes:
        target = replace(old, device=device, mode=mode, settings=settings)
        target.id = "+".join([old.id, *target.variant])
        copy.targets.append(target)
        copy.cells += [replace(cell, target=target.id, mode=mode) for cell in results.cells]
        copy.checks += [replace(check, target=target.id) for check in results.checks]
        for finding in results.findings:
            outcomes = [replace(finding.outcomes[0], target=target.id)]
            repro = finding.repro.replace(old.id, target.id, 1)
            copy.findings.append(
                replace(finding, target=target.id, mode=mode, outcomes=outcomes, repro=repro)
            )
    return copy


def cpu_and_gpu():
    """Two runs of the same ten cases. Both fail case 1, and the compiled GPU target fails case 2 as well."""
    cpu = sample()
    cpu.ops[0].digest, cpu.checks[0].judged = "same", {"value": case_sets.encode(range(10))}
    cpu.findings[0].known, cpu.findings[0].numbers = True, case_sets.encode([1])
    gpu = moved(cpu, "cuda", ["eager", "compile"], GPU="NVIDIA H100", TF32="off")
    own = dict(id="abcdef0123", repro="repro/fused.py", words="fused", numbers=case_sets.encode([2]))
    gpu.findings.append(replace(gpu.findings[-1], known=False, only_in_mode=True, **own))
    return moved(cpu, "cpu", ["eager", "compile"]), gpu
