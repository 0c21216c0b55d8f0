"""``limited-info learners``."""

from json import dumps
from typing import Annotated

from typer import Argument, Option


def learners(
    names: Annotated[
        list[str] | None, Argument(metavar="[LEARNER]...", help="Show these alone, with their rules.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print a JSON list instead of tables.")] = False,
) -> None:
    """List the learners with their parameters, bounds, needed feedback and source."""
    from rich.console import Console

    from baseline_learners import LEARNERS
    from baseline_learners.core.description import describe

    entries = [describe(name) for name in names or LEARNERS]
    if json:
        print(dumps(entries, indent=1))
        return
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for entry in entries:
        console.print(entry["learner"], style="bold", end="")
        facts = [entry["class"], f"needs {entry['feedback']} feedback", entry["source"]]
        console.print("  " + "; ".join(filter(None, facts)))
        rule = entry["rule"].replace("`", "").splitlines()
        lines = [f"  {line}" for line in ([*rule, ""] if names else rule[:1])]
        for each in entry["parameters"]:
            default = f"{each['default']:g}" if isinstance(each["default"], float) else each["default"]
            setting = f"{each['name']}={default}"
            lines.append(f"    {setting:<20} {each['allowed']}{'' if each['fitted'] else '; not fitted'}")
        console.print("\n".join(line.rstrip() for line in lines), end="\n\n")
