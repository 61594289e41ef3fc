package hivebench.quick;

import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;

/** A session that is marked as the server's starts no Tez master until a query needs one. */
public final class ServerSession {
  private ServerSession() {}

  public static SessionState start(HiveConf conf) {
    SessionState session = new SessionState(conf);
    session.setIsHiveServerQuery(true);
    return SessionState.start(session);
  }
}
