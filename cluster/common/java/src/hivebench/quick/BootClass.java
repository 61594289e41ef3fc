package hivebench.quick;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;

/** A boot class has no loader and no code source, which Hadoop and Hive do not expect. */
public final class BootClass {
  private BootClass() {}

  public static ClassLoader getClassLoader(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null ? ClassLoader.getSystemClassLoader() : loader;
  }

  /** Users' jars are on the ordinary class path, which a boot class would not search. */
  public static Class<?> forName(String name) throws ClassNotFoundException {
    return Class.forName(name, true, ClassLoader.getSystemClassLoader());
  }

  public static Throwable noGeneratedCode() {
    return new com.google.inject.internal.cglib.core.$CodeGenerationException(new UnsupportedOperationException());
  }

  public static ProtectionDomain getProtectionDomain(Class<?> type) throws IOException {
    if (type.getClassLoader() != null) {
      return type.getProtectionDomain();
    }
    URL file = ClassLoader.getSystemResource(type.getName().replace('.', '/') + ".class");
    URL jar = ((JarURLConnection) file.openConnection()).getJarFileURL();
    return new ProtectionDomain(new CodeSource(jar, (CodeSigner[]) null), type.getProtectionDomain().getPermissions());
  }
}
