package hivebench;

import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;

/** Starts HiveServer2, and the metastore's own server when that is asked for. */
public final class HiveServer {
  private static final int METASTORE_PORT = 9083;

  private HiveServer() {}

  public static void main(String[] arguments) throws Exception {
    AfterHdfs.main("org.apache.hive.service.server.HiveServer2");
    // Derby lets one process in, so Spark SQL's metastore has to be in this one. It starts when first asked for.
    File request = new File("metastore-wanted");
    while (!request.exists()) {
      Thread.sleep(200);
    }
    Class<?> bridge = Class.forName("org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge");
    Class.forName("org.apache.hadoop.hive.metastore.HiveMetaStore")
        .getMethod("startMetaStore", int.class, bridge, Configuration.class)
        .invoke(null, METASTORE_PORT, bridge.getMethod("getBridge").invoke(null), new HiveConf());
  }
}
