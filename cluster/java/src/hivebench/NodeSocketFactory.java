package hivebench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.apache.hadoop.net.StandardSocketFactory;

/**
 * Connects from the node's own address. HDFS knows a client by that address, and between loopback
 * addresses Linux would always choose 127.0.0.1.
 */
public final class NodeSocketFactory extends StandardSocketFactory {
  @Override
  public Socket createSocket() throws IOException {
    Socket socket = super.createSocket();
    socket.bind(new InetSocketAddress(InetAddress.getLocalHost(), 0));
    return socket;
  }
}
