package hivebench;

public interface ServedBytesMBean {
  long getTotal() throws IllegalAccessException;

  long getRemote() throws IllegalAccessException;
}
