"""Try small files of kinds that people really save. Each folder has a config and expected.json.

A case holds if the declared model has `rows` rows and the `coefficients`, or if the run stops
with a message that has `error_mentions` in it. Where both are given, either will do.
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from product import command


def holds(case: Path) -> bool:
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as out:
        done = subprocess.run(
            command(case / "config.yaml", Path(out)), capture_output=True, text=True
        )
        if done.returncode:
            said = done.stderr.replace(str(case), "").lower()
            word = expected.get("error_mentions")
            return bool(word) and word in said and "traceback" not in said
        results = json.loads(Path(out, "config", "results.json").read_text(encoding="utf-8"))
    ours = {each["term"]: each["estimate"] for each in results["declared"]["terms"]}
    return results["data"]["rows_used"] == expected.get("rows") and all(
        math.isclose(ours.get(term) or math.nan, value, rel_tol=1e-4)
        for term, value in expected["coefficients"].items()
    )


def main(folder: Path) -> int:
    cases = sorted(path.parent for path in folder.resolve().glob("*/expected.json"))
    failing = [case.name for case in cases if not holds(case)]
    print(
        f"{len(cases) - len(failing)} of {len(cases)} hold; failing: {', '.join(failing) or 'none'}"
    )
    return int(bool(failing))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "files"))
