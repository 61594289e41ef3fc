import org.apache.hadoop.hive.ql.exec.UDF;

/** A user's function. */
public class Shout extends UDF {
  public String evaluate(String text) {
    return text == null ? null : text + "!";
  }
}
