"""The SWAT paper's three tables, from our systems.

python examples/paper_tables.py DATA GOLD [TRANSLATOR]; with no translator, SWAT-S is left out.
"""

import json
import subprocess
import sys

data, gold, *translator = sys.argv[1:]
systems = ["swat-e", *["swat-s"] * bool(translator), "dict", "dictcorp"]
command = [sys.executable, "-m", "swatkit", "evaluate", data, gold, "--json"]
command += [f"--system={name}" for name in systems] + [f"--translator={t}" for t in translator]
reports = json.loads(subprocess.check_output(command))["systems"]


def table(title: str, headings: list[str], rows: dict[str, list[float]]) -> None:
    print(f"{title}\n{'':<16}" + "".join(f"{heading:>13}" for heading in headings))
    for label, figures in rows.items():
        print(f"{label:<16}" + "".join(f"{figure:>13.1f}" for figure in figures))
    print()


table(
    "Table 1: recall",
    ["best", "best mode", "oot", "oot mode"],
    {
        name: [report[m][figure] for m in ("best", "oot") for figure in ("recall", "mode_recall")]
        for name, report in reports.items()
    },
)
table(
    "Table 2: oot, with every answer filled up to ten",
    ["filled", "as given", "distinct"],
    {
        name: [each["recall"] for each in (oot["filled"], oot, oot["distinct"])]
        for name, report in reports.items()
        for oot in [report["oot"]]
    },
)
table(
    "Table 3: precision by part of speech",
    ["best", "best mode", "oot", "oot mode"],
    {
        f"{name} {pos}": [
            reports[name][measure]["by_pos"][pos][figure]
            for measure in ("best", "oot")
            for figure in ("precision", "mode_precision")
        ]
        for name in systems[:-2]
        for pos in reports[name]["best"]["by_pos"]
    },
)
