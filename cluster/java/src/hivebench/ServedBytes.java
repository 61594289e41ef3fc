package hivebench;

import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.metrics2.lib.MutableCounterLong;
import org.apache.hadoop.metrics2.util.MBeans;
import org.apache.hadoop.util.ServicePlugin;

/**
 * Shows a DataNode's read counters over JMX as they are now. Hadoop's own bean is a cached copy,
 * seconds old, which would give a query its neighbour's bytes.
 */
public final class ServedBytes implements ServicePlugin, ServedBytesMBean {
  private DataNode node;

  @Override
  public void start(Object service) {
    node = (DataNode) service;
    MBeans.register("DataNode", "ServedBytes", this);
  }

  @Override
  public long getTotal() throws IllegalAccessException {
    return counter("bytesRead");
  }

  @Override
  public long getRemote() throws IllegalAccessException {
    return counter("remoteBytesRead");
  }

  private long counter(String name) throws IllegalAccessException {
    return ((MutableCounterLong) FieldUtils.readField(node.getMetrics(), name, true)).value();
  }

  @Override
  public void stop() {}

  @Override
  public void close() {}
}
