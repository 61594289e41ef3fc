package hivebench.quick;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.tree.ClassNode;
import org.apache.commons.io.IOUtils;

/**
 * Copies the classes on the class path that need {@link Patches} into a jar that goes in front of
 * it. The arguments are the folder with the lists, the name of a list of classes, and the jar. The
 * jar of the list `uploaded` has just the classes on that list. Prints the waits that it removed.
 */
public final class Overlay {
  private Overlay() {}

  public static void main(String[] arguments) throws IOException {
    Set<String> listed = new HashSet<>(Files.readAllLines(Paths.get(arguments[0], arguments[1] + ".classes")));
    List<String> waits = Files.readAllLines(Paths.get(arguments[0], "waits"));
    boolean isJustTheList = arguments[1].equals("uploaded");
    Set<String> seen = new HashSet<>();
    try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(arguments[2])))) {
      out.setLevel(1);
      for (String path : System.getProperty("java.class.path").split(File.pathSeparator)) {
        if (path.endsWith("/hivebench.jar")) {
          continue;
        }
        try (ZipFile jar = new ZipFile(path)) {
          for (ZipEntry entry : Collections.list(jar.entries())) {
            String name = entry.getName();
            boolean isListed = listed.contains(name.replace(".class", ""));
            if (!name.endsWith(".class") || name.startsWith("META-INF") || name.equals("module-info.class")
                || !seen.add(name) || (isJustTheList && !isListed)) {
              continue;
            }
            byte[] code = IOUtils.toByteArray(jar.getInputStream(entry));
            if (isListed || Patches.mayApply(name, new String(code, ISO_8859_1))) {
              ClassNode type = new ClassNode();
              new ClassReader(code).accept(type, 0);
              if (Patches.apply(type, waits) || isJustTheList) {
                ClassWriter writer = new ClassWriter(0);
                type.accept(writer);
                out.putNextEntry(new ZipEntry(name));
                out.write(writer.toByteArray());
              }
            }
          }
        }
      }
    }
    Patches.applied().forEach(System.out::println);
  }
}
