"""Rewrites a runtime's lists of classes to archive, from those that a run loads. Its argument is Hive's version."""

import subprocess
import sys
import tempfile
from pathlib import Path

from hivebench.cluster import lifecycle
from hivebench.cluster.runtime import Runtime
from hivebench.results.clusters import ClusterRequest

EXPERIMENT = """
scale: 0.05
queries: [3, 16]
datasets: {text: {}, orc: {format: orc}}
only: [{dataset: text, query: 3}, {dataset: orc, query: 16}]
rounds: 1
warmups: 0
cluster: {hive: %d}
"""

if __name__ == "__main__":
    runtime = Runtime(int(sys.argv[1]))
    lifecycle.machine_checks(lifecycle.shape_for(ClusterRequest(hive=runtime.hive), "local"), 0)["runtime"]()
    flags = runtime.folder / "conf/profiles/default/jvm"
    usual = flags.read_text()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "classes.yaml").write_text(EXPERIMENT % runtime.hive)
        try:
            flags.write_text(usual.replace("-Xshare:auto", f"-Xshare:off -XX:DumpLoadedClassList={scratch}/$1-%p"))
            command = [sys.executable, "-m", "hivebench", "run", "classes.yaml", "--backend", "local"]
            subprocess.run(command, cwd=scratch, check=True)
        finally:
            flags.write_text(usual)
        for archive in (runtime.sources[-1] / "conf/profiles/default").glob("*.classes"):
            # A JVM that was killed may have written half of its last line.
            loaded = [file.read_text().splitlines()[:-1] for file in Path(scratch).glob(f"{archive.stem}-*")]
            if loaded:
                archive.write_text("".join(f"{name}\n" for name in sorted(set().union(*loaded))))
