package hivebench.loopback;

import static jdk.internal.org.objectweb.asm.Opcodes.ACC_STATIC;
import static jdk.internal.org.objectweb.asm.Opcodes.ALOAD;
import static jdk.internal.org.objectweb.asm.Opcodes.ARETURN;
import static jdk.internal.org.objectweb.asm.Opcodes.ASTORE;
import static jdk.internal.org.objectweb.asm.Opcodes.DUP;
import static jdk.internal.org.objectweb.asm.Opcodes.IFNULL;
import static jdk.internal.org.objectweb.asm.Opcodes.INVOKESTATIC;
import static jdk.internal.org.objectweb.asm.Opcodes.POP;

import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.tree.ClassNode;
import jdk.internal.org.objectweb.asm.tree.InsnList;
import jdk.internal.org.objectweb.asm.tree.InsnNode;
import jdk.internal.org.objectweb.asm.tree.JumpInsnNode;
import jdk.internal.org.objectweb.asm.tree.LabelNode;
import jdk.internal.org.objectweb.asm.tree.MethodInsnNode;
import jdk.internal.org.objectweb.asm.tree.MethodNode;
import jdk.internal.org.objectweb.asm.tree.VarInsnNode;

/**
 * Writes a jar for -Xbootclasspath/p in which this JDK's sockets and name lookups go through {@link
 * Hosts}. HiveServer2, the shuffle handlers and the application masters bind every interface
 * whatever their settings say, and an open HiveServer2 runs anyone's code. A Java agent could do
 * the same, but would cost every short-lived container its start-up time.
 */
public final class PatchJdk {
  private static final String HOSTS = "hivebench/loopback/Hosts";
  private static final String ADDRESS = "Ljava/net/InetAddress;";
  private static final String STRING = "Ljava/lang/String;";

  private PatchJdk() {}

  public static void main(String[] arguments) throws IOException {
    ClassNode channels = read("sun/nio/ch/Net");
    confine(method(channels, "bind", "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;" + ADDRESS + "I)V"));
    ClassNode sockets = read("java/net/AbstractPlainSocketImpl");
    confine(method(sockets, "bind", "(" + ADDRESS + "I)V"));

    ClassNode names = read("java/net/InetAddress");
    askFirst(method(names, "getLocalHost", "()" + ADDRESS), "localHost", "()" + ADDRESS);
    askFirst(
        method(names, "getAddressesFromNameService", "(" + STRING + ADDRESS + ")[" + ADDRESS),
        "addressesOf", "(" + STRING + ")[" + ADDRESS);
    askFirst(
        method(names, "getHostFromNameService", "(" + ADDRESS + "Z)" + STRING),
        "nameOf", "(" + ADDRESS + ")" + STRING);

    try (JarOutputStream jar = new JarOutputStream(new FileOutputStream(arguments[0]))) {
      for (ClassNode type : Arrays.asList(channels, sockets, names, read(HOSTS))) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        type.accept(writer);
        jar.putNextEntry(new JarEntry(type.name + ".class"));
        jar.write(writer.toByteArray());
      }
    }
  }

  /** Passes the method's address argument through Hosts.confine. */
  private static void confine(MethodNode bind) {
    int slot = Arrays.asList(Type.getArgumentTypes(bind.desc)).indexOf(Type.getType(ADDRESS));
    slot += (bind.access & ACC_STATIC) == 0 ? 1 : 0;
    InsnList code = new InsnList();
    code.add(new VarInsnNode(ALOAD, slot));
    code.add(new MethodInsnNode(INVOKESTATIC, HOSTS, "confine", "(" + ADDRESS + ")" + ADDRESS, false));
    code.add(new VarInsnNode(ASTORE, slot));
    bind.instructions.insert(code);
  }

  /** Makes a static method return what Hosts answers, unless that is null. */
  private static void askFirst(MethodNode lookup, String name, String descriptor) {
    InsnList code = new InsnList();
    LabelNode unknown = new LabelNode();
    if (Type.getArgumentTypes(descriptor).length > 0) {
      code.add(new VarInsnNode(ALOAD, 0));
    }
    code.add(new MethodInsnNode(INVOKESTATIC, HOSTS, name, descriptor, false));
    code.add(new InsnNode(DUP));
    code.add(new JumpInsnNode(IFNULL, unknown));
    code.add(new InsnNode(ARETURN));
    code.add(unknown);
    code.add(new InsnNode(POP));
    lookup.instructions.insert(code);
  }

  private static ClassNode read(String name) throws IOException {
    ClassNode type = new ClassNode();
    new ClassReader(name).accept(type, ClassReader.SKIP_FRAMES);
    return type;
  }

  private static MethodNode method(ClassNode type, String name, String descriptor) {
    for (MethodNode method : type.methods) {
      if (method.name.equals(name) && method.desc.equals(descriptor)) {
        return method;
      }
    }
    throw new IllegalStateException("This JDK has no " + type.name + "." + name + descriptor);
  }
}
