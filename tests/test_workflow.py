import re
from pathlib import Path

WORKFLOW = Path(__file__).parent.parent / ".github/workflows/ci.yml"


def test_the_workflow_names_no_runner_that_will_be_retired():
    assert set(re.findall(r"\b(?:ubuntu|macos|windows)-([\w.]+)", WORKFLOW.read_text(encoding="utf-8"))) == {"latest"}
