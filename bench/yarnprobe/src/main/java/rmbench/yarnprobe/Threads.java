package rmbench.yarnprobe;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The CPU time of every thread of the JVM at one moment. It comes from Linux, since Java hides the collector and the compiler. */
final class Threads {
  static final String COLLECTOR = "collector";
  static final String COMPILER = "compiler";

  /** What was used between two moments. Cores has each kind of thread's CPU time a second. */
  record Use(Map<String, Double> cores, double seconds, long pauses, double pausedSeconds) {
    double total() {
      return cores.values().stream().mapToDouble(Double::doubleValue).sum();
    }
  }

  private record Clock(String kind, long nanos) {}

  private final long time = System.nanoTime();
  private final Map<Path, Clock> clocks = new HashMap<>();
  private long pauses;
  private long pausedMillis;

  Threads() throws IOException {
    try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
      for (Path thread : threads.toList()) {
        read(thread);
      }
    }
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      pauses += collector.getCollectionCount();
      pausedMillis += collector.getCollectionTime();
    }
  }

  Use since(Threads before) {
    Map<String, Double> cores = new TreeMap<>();
    clocks.forEach((thread, clock) -> {
      long used = clock.nanos() - before.clocks.getOrDefault(thread, new Clock("", 0)).nanos();
      cores.merge(clock.kind(), (double) used / (time - before.time), Double::sum);
    });
    return new Use(cores, (time - before.time) / 1e9, pauses - before.pauses, (pausedMillis - before.pausedMillis) / 1e3);
  }

  private void read(Path thread) throws IOException {
    try {
      String nanos = Files.readString(thread.resolve("schedstat")).split(" ")[0];
      clocks.put(thread, new Clock(kind(Files.readString(thread.resolve("comm")).strip()), Long.parseLong(nanos)));
    } catch (NoSuchFileException ended) {
      // It has nothing more to add.
    }
  }

  /** Linux keeps the first 15 letters of a name. */
  private static String kind(String name) {
    if (name.matches("GC Thread.*|G1 .*|VM Thread")) {
      return COLLECTOR;
    }
    if (name.matches("C[12] Compiler.*|Sweeper.*")) {
      return COMPILER;
    }
    return name.startsWith("AsyncDispatcher") ? "dispatcher" : name;
  }
}
