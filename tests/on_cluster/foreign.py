"""A HiveServer2 as someone else would run it: Hive's own defaults, a password and TLS. It uses the kept cluster's
HDFS, YARN and password, and has a metastore of its own."""

import contextlib
import re
import shutil
import socket
import subprocess
from pathlib import Path

from hivebench.cluster import runtime
from hivebench.cluster.logs import cause
from hivebench.waiting import wait_for

STORE_PASSWORD = "st0re-pass"
# The settings by which our cluster differs from stock in its engine, its shortcuts and its histories.
OURS = r"n\.engine|results\.cache|using\.stats|fetch\.task|autogather|eventLog|spark\.ui|history\.logging|jhist\.format"
OURS += r"|authentication|tez\.counters"


def make_certificate(folder, host):
    """As server.jks, trust.jks and ca.pem."""

    def keytool(*arguments):
        common = ["-alias", "hive", "-storepass", STORE_PASSWORD, "-noprompt"]
        subprocess.run(
            [runtime.java_home() / "bin/keytool", *arguments, *common], cwd=folder, check=True, capture_output=True
        )

    identity = ["-dname", "CN=hive", "-ext", f"SAN=ip:{host}", "-keyalg", "RSA", "-keypass", STORE_PASSWORD]
    keytool("-genkeypair", "-keystore", "server.jks", *identity)
    keytool("-exportcert", "-keystore", "server.jks", "-rfc", "-file", "ca.pem")
    keytool("-importcert", "-keystore", "trust.jks", "-storetype", "JKS", "-file", "ca.pem")


@contextlib.contextmanager
def foreign_server(cluster, certificates, port, settings, with_spark):
    home, folder = cluster.backend.runtime.folder, certificates / str(port)
    conf = folder / "conf"
    conf.mkdir(parents=True)
    settings = settings | {
        "javax.jdo.option.ConnectionURL": f"jdbc:derby:{folder}/metastore",
        "hive.server2.authentication": "CUSTOM",
        "hive.server2.custom.authentication.class": "Passwords",
        "hive.server2.use.SSL": "true",
        "hive.server2.keystore.path": certificates / "server.jks",
        "hive.server2.keystore.password": STORE_PASSWORD,
        # Hadoop would take the ResourceManager's loopback address for the application master's own.
        "spark.hadoop.yarn.web-proxy.address": "resourcemanager:8088",
        "hive.server2.thrift.port": port,
        "hive.server2.thrift.http.port": port,
    }
    added = "".join(f"<property><name>{key}</name><value>{value}</value></property>" for key, value in settings.items())
    shutil.copy(home / "conf/profiles/default/profile.xml", conf)
    own = (home / "conf/hive-runtime.xml").read_text().splitlines()
    (conf / "hive-runtime.xml").write_text("\n".join(line for line in own if not re.search(OURS, line)))
    for name in ("hive-site.xml", "tez-site.xml", "mapred-site.xml"):
        lines = [line for line in (home / "conf" / name).read_text().splitlines() if not re.search(OURS, line)]
        (conf / name).write_text("\n".join([*lines[:-1], added if name == "hive-site.xml" else "", lines[-1]]))
    shutil.copytree(home / "target/blank/metastore", folder / "metastore")
    script = f"""
        source {home}/environment
        $JAVA_HOME/bin/javac -proc:none -cp "$lib/hive/*" -d {conf} {Path(__file__).with_name("Passwords.java")}
        {"export CLASSPATH=$HIVEBENCH_SPARK_PATH" if with_spark else "hive_path=${hive_path%:*}"}
        exec $java -Xmx1g $HIVEBENCH_SERVICE_FLAGS -Djava.io.tmpdir=$PWD -Dhivebench.password-port={port} \
            -cp "{conf}:$lib/uploaded.jar:$hive_path" hivebench.HiveServer
    """
    environment = cluster.backend.environment("hiveserver2") | {"RIGHT_PASSWORD": cluster.backend.password}
    address, log = (cluster.backend.address("hiveserver2")[0], port), folder / "log"

    def answers():
        assert server.poll() is None, cause(log.read_text())
        with socket.socket() as probe:
            return probe.connect_ex(address) == 0

    with log.open("w") as output:
        server = subprocess.Popen(["bash", "-ec", script], cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        assert wait_for(answers, 180, every=0.5)
        # The kept cluster's own HiveServer2 starts an idle Tez session, which would count as other work.
        cluster.control.clear()
        yield f"jdbc:hive2://{address[0]}:{port}/"
    finally:
        server.kill()
        server.wait()
