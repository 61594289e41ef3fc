"""The runtimes that cluster/ defines, and their build for the local back end."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from functools import cache as once
from pathlib import Path
from xml.etree import ElementTree

from hivebench.cluster import tools
from hivebench.errors import ClusterError
from hivebench.paths import RUNTIME_SOURCE, cache, digest

log = logging.getLogger(__name__)

# Debian's and Red Hat's: they hold a company proxy's certificate where the fetched JDK would not.
_SYSTEM_TRUST_STORES = [Path("/etc/ssl/certs/java/cacerts"), Path("/etc/pki/java/cacerts")]

MANIFEST = tomllib.loads((RUNTIME_SOURCE / "common/runtime.toml").read_text())
AFTER_A_FAILED_BUILD = (
    "If a download failed, check the network or your proxy and try again: what arrived whole is kept."
)


@dataclass(frozen=True)
class Runtime:
    """What all have in common, with the folder of one version of Hive laid over it."""

    hive: int = 3

    @property
    def sources(self) -> list[Path]:
        return [RUNTIME_SOURCE / "common", RUNTIME_SOURCE / f"hive{self.hive}"]

    @property
    def digest(self) -> str:
        return _digest_of(RUNTIME_SOURCE / "Dockerfile", *self.sources)

    @property
    def folder(self) -> Path:
        return cache("runtime") / digest(self.digest, str(java_home()))

    @property
    def is_built(self) -> bool:
        return (self.folder / "built").exists()

    def versions(self) -> dict[str, str]:
        pom = (self.sources[-1] / "pom.xml").read_text()
        return {name.capitalize(): version for name, version in re.findall(r"<(\w+)\.version>(.+?)<", pom)}

    def configured_keys(self) -> set[str]:
        """Every setting that conf/ or one of its profiles names."""
        files = (file for source in self.sources for file in (source / "conf").rglob("*.xml"))
        return {name.text or "" for file in files for name in ElementTree.parse(file).iter("name")}

    def build(self, environment: dict[str, str]) -> None:
        """`environment` is a node's: the class-data archive is valid only for JVMs that start the same way."""
        if self.is_built:
            return
        for path in (self.folder, java_home()):
            if not re.fullmatch(r"[\w./+@-]+", str(path)):
                raise ClusterError(
                    f"Hadoop cannot run from {path}, as it passes paths to a shell unquoted. "
                    "Set XDG_CACHE_HOME (or HIVEBENCH_JAVA_HOME) to a path without spaces or special characters."
                )
        log.info("Building the runtime of Hive %d. The first build downloads about 500 MB.", self.hive)
        if "HIVEBENCH_JAVA_HOME" not in os.environ:
            tools.install(java_home(), f"openjdk={MANIFEST['jdk']}", is_whole=True)
        _require_jdk()
        shutil.rmtree(self.folder, ignore_errors=True)
        for source in self.sources:
            shutil.copytree(source, self.folder, ignore=shutil.ignore_patterns("target"), dirs_exist_ok=True)
        _package(self.folder)
        _step("Preparing the runtime", ["bash", "prepare"], self.folder, environment)
        (self.folder / "built").touch()


RUNTIMES = [Runtime(3), Runtime(4)]


def java_home() -> Path:
    own = os.environ.get("HIVEBENCH_JAVA_HOME")
    return Path(own).resolve() if own else cache("tools") / "jdk"


@once
def _digest_of(*sources: Path) -> str:
    paths = (path for source in sources for path in (source, *source.rglob("*")) if path.is_file())
    files = {path.relative_to(RUNTIME_SOURCE): path for path in paths}
    return digest(
        {
            name.as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
            for name, path in files.items()
            if "target" not in name.parts
        }
    )


def _package(folder: Path) -> None:
    maven = tools.install(cache("tools") / "maven", "maven=3.9")
    trust = [f"-Djavax.net.ssl.trustStore={store}" for store in _SYSTEM_TRUST_STORES if store.exists()]
    flags = " ".join(["-XX:TieredStopAtLevel=1", *trust[:1], os.environ.get("MAVEN_OPTS", "")])
    environment = {**os.environ, "JAVA_HOME": str(java_home()), "MAVEN_OPTS": flags}
    # Maven would otherwise keep a damaged download, and remember a failed one for a day.
    options = ["--batch-mode", "--quiet", "--strict-checksums", "--update-snapshots"]
    # Otherwise it downloads the descriptions of its jars one after another.
    options += ["-Daether.dependencyCollector.impl=bf", "-Daether.connector.basic.threads=10"]
    command = [str(maven / "bin/mvn"), *options, "--global-settings", "maven-settings.xml", "package"]
    _step("Maven", command, folder, environment)


def _require_jdk() -> None:
    compiler, wanted = java_home() / "bin/javac", MANIFEST["jdk"]
    said = subprocess.getoutput(f"{compiler} -version")
    if not re.search(rf"javac (1\.)?{wanted}\.", said):
        raise ClusterError(f"{java_home()} is not a JDK {wanted}, which this Hive needs")


def _step(name: str, command: list[str], folder: Path, environment: dict[str, str]) -> None:
    done = subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    if done.returncode:
        # Without Maven's closing advice on its own flags.
        lines = done.stdout.partition("\n[ERROR] \n")[0].splitlines()
        raise ClusterError("\n".join([f"{name} failed:", *(line[:600] for line in lines[-15:]), AFTER_A_FAILED_BUILD]))
