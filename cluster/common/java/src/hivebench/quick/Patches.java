package hivebench.quick;

import static jdk.internal.org.objectweb.asm.Opcodes.ACONST_NULL;
import static jdk.internal.org.objectweb.asm.Opcodes.ATHROW;
import static jdk.internal.org.objectweb.asm.Opcodes.ICONST_0;
import static jdk.internal.org.objectweb.asm.Opcodes.INVOKESTATIC;
import static jdk.internal.org.objectweb.asm.Opcodes.IRETURN;
import static jdk.internal.org.objectweb.asm.Opcodes.V1_6;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.internal.org.objectweb.asm.tree.AbstractInsnNode;
import jdk.internal.org.objectweb.asm.tree.ClassNode;
import jdk.internal.org.objectweb.asm.tree.InsnNode;
import jdk.internal.org.objectweb.asm.tree.LdcInsnNode;
import jdk.internal.org.objectweb.asm.tree.MethodInsnNode;
import jdk.internal.org.objectweb.asm.tree.MethodNode;

/** The default profile's changes that no setting can make. None touches a plan or a task's work. */
final class Patches {
  private static final String BOOT_CLASS = "hivebench/quick/BootClass";

  /** The methods of Class that {@link BootClass} answers instead. */
  private static final List<String> BOOT_QUESTIONS = Arrays.asList("getClassLoader", "getProtectionDomain", "forName");

  /** JAXB generates classes beside others, and has to know when that cannot be done. */
  private static final Pattern AWARE_OF_BOOT = Pattern.compile("com/sun/xml/bind/.*/opt/.*");

  /** Both by the class and method that each is for. */
  private static final Map<String, Consumer<MethodNode>> WAITS = new TreeMap<>(), GENERATORS = new TreeMap<>();

  private static final Set<String> APPLIED = new TreeSet<>();

  static {
    // Holds a finished container's slot for 2 s, waiting for a file that it has just deleted.
    WAITS.put("ContainerLaunch.cleanupContainer", method -> sleepFor(method, 0));
    // Keeps its container for 5 s so that a client that polls once a second sees the end.
    WAITS.put("MRAppMaster.shutDownJob", method -> sleepFor(method, 500));
    // Asks Spark once a second, which rounds every job up to whole seconds.
    WAITS.put("RemoteSparkJobMonitor.startMonitor", method -> sleepFor(method, 100));
    // A third of a MapReduce master's start goes on its web page. It carries on if that fails.
    WAITS.put("MRClientService.serviceStart", method -> failAt(method, first(method, "$for")));
    WAITS.put("MRClientService.getHttpPort", method -> replace(method, ICONST_0, IRETURN));
    // Hive 3 starts a Tez master that nothing uses.
    WAITS.put("HiveMaterializedViewsRegistry$Loader.run", method -> first(method, "start").owner = "hivebench/quick/ServerSession");

    // Generated code cannot reach into a boot class. Kryo and Guice fall back on reflection if these fail.
    GENERATORS.put("ConstructorAccess.get", Patches::refuseToGenerate);
    GENERATORS.put("BytecodeGen.newFastClass", Patches::refuseToGenerate);
    // Only its second way of reflection opens a public constructor of a private class.
    for (String type : Arrays.asList("Kryo$DefaultInstantiatorStrategy", "DefaultInstantiatorStrategy")) {
      GENERATORS.put(type + ".newInstantiatorOf", method -> failAt(method, first(method, "getConstructor")));
    }
  }

  private Patches() {}

  /** Quicker than reading the class. */
  static boolean mayApply(String file, String code) {
    String type = file.substring(file.lastIndexOf('/') + 1, file.length() - "class".length());
    return BOOT_QUESTIONS.stream().anyMatch(code::contains)
        || Stream.concat(WAITS.keySet().stream(), GENERATORS.keySet().stream()).anyMatch(name -> name.startsWith(type));
  }

  /** Tells whether it changed the class. `waits` are those that this runtime has. */
  static boolean apply(ClassNode type, List<String> waits) {
    return removeWaits(type, waits) | fitBootPath(type);
  }

  static Set<String> applied() {
    return APPLIED;
  }

  private static boolean removeWaits(ClassNode type, List<String> waits) {
    boolean isChanged = false;
    for (MethodNode method : type.methods) {
      String name = nameOf(type, method);
      if (type.name.startsWith("org/apache/hadoop/") && waits.contains(name)) {
        WAITS.get(name).accept(method);
        APPLIED.add(name);
        isChanged = true;
      }
    }
    return isChanged;
  }

  private static boolean fitBootPath(ClassNode type) {
    // Java 8 will not archive an older class, nor any that extends one, as every protobuf message does.
    boolean isChanged = (type.version & 0xffff) < V1_6;
    if (isChanged) {
      type.version = V1_6;
    }
    if (AWARE_OF_BOOT.matcher(type.name).matches()) {
      return isChanged;
    }
    for (MethodNode method : type.methods) {
      if (GENERATORS.containsKey(nameOf(type, method))) {
        GENERATORS.get(nameOf(type, method)).accept(method);
        isChanged = true;
      }
      for (MethodInsnNode call : calls(method, Patches::isBootQuestion)) {
        String types = call.getOpcode() == INVOKESTATIC ? call.desc : call.desc.replace("()", "(Ljava/lang/Class;)");
        method.instructions.set(call, new MethodInsnNode(INVOKESTATIC, BOOT_CLASS, call.name, types, false));
        isChanged = true;
      }
    }
    return isChanged;
  }

  private static String nameOf(ClassNode type, MethodNode method) {
    return type.name.substring(type.name.lastIndexOf('/') + 1) + "." + method.name;
  }

  private static void refuseToGenerate(MethodNode method) {
    replace(method, ATHROW);
    method.instructions.insert(new MethodInsnNode(INVOKESTATIC, BOOT_CLASS, "noGeneratedCode", "()Ljava/lang/Throwable;", false));
  }

  private static boolean isBootQuestion(MethodInsnNode call) {
    return call.owner.equals("java/lang/Class") && BOOT_QUESTIONS.contains(call.name) && !call.desc.contains("ClassLoader;)");
  }

  private static void sleepFor(MethodNode method, long milliseconds) {
    List<MethodInsnNode> sleeps = calls(method, call -> call.owner.equals("java/lang/Thread") && call.name.equals("sleep"));
    if (sleeps.isEmpty()) {
      throw new IllegalStateException(method.name + " no longer sleeps");
    }
    for (MethodInsnNode call : sleeps) {
      ((LdcInsnNode) call.getPrevious()).cst = milliseconds;
    }
  }

  private static MethodInsnNode first(MethodNode method, String name) {
    return calls(method, call -> call.name.equals(name)).get(0);
  }

  private static void failAt(MethodNode method, MethodInsnNode call) {
    method.instructions.insertBefore(call, new InsnNode(ACONST_NULL));
    method.instructions.insertBefore(call, new InsnNode(ATHROW));
    method.maxStack++;
  }

  private static void replace(MethodNode method, int... opcodes) {
    method.instructions.clear();
    method.tryCatchBlocks.clear();
    method.localVariables = null;
    for (int opcode : opcodes) {
      method.instructions.add(new InsnNode(opcode));
    }
  }

  private static List<MethodInsnNode> calls(MethodNode method, Predicate<MethodInsnNode> isWanted) {
    List<MethodInsnNode> found = new ArrayList<>();
    for (AbstractInsnNode step : method.instructions.toArray()) {
      if (step instanceof MethodInsnNode && isWanted.test((MethodInsnNode) step)) {
        found.add((MethodInsnNode) step);
      }
    }
    return found;
  }
}
