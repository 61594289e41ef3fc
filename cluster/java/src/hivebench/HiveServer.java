package hivebench;

import java.io.IOException;
import java.net.ConnectException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Starts HiveServer2 once HDFS answers and has the folder without which Spark refuses to start. */
public final class HiveServer {
  private HiveServer() {}

  public static void main(String[] arguments) throws Exception {
    FileSystem hdfs = FileSystem.get(new Configuration());
    while (!made(hdfs, new Path("/history/spark"))) {
      Thread.sleep(200);
    }
    Class.forName("org.apache.hive.service.server.HiveServer2")
        .getMethod("main", String[].class)
        .invoke(null, (Object) arguments);
  }

  private static boolean made(FileSystem hdfs, Path folder) throws IOException {
    try {
      return hdfs.mkdirs(folder);
    } catch (ConnectException notUpYet) {
      return false;
    }
  }
}
