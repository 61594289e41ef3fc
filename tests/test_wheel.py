import json
import subprocess
import sys

from conftest import hivebench

from hivebench.cluster.runtime import source_digest


def test_the_wheel_carries_all_that_a_run_needs(from_wheel, tmp_path):
    assert (from_wheel / "shipped/docker-compose.yml").exists()
    script = "from hivebench.cluster.runtime import *; print(RUNTIME_SOURCE, source_digest())"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.split() == [str(from_wheel / "shipped/cluster"), source_digest()]
    assert len(json.loads(hivebench("plan", "demo", "--json", cwd=tmp_path).stdout)) == 18
