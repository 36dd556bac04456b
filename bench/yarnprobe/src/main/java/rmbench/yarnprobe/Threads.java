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

  /**
   * What was used between two moments. For each kind of thread, cores is its CPU time a second, and waiting is its
   * time a second in line for a core.
   */
  record Use(Map<String, Double> cores, Map<String, Double> waiting, double seconds, long pauses, double pausedSeconds) {
    double total() {
      return cores.values().stream().mapToDouble(Double::doubleValue).sum();
    }
  }

  private record Clock(String kind, long running, long waiting) {}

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
    Map<String, Double> waiting = new TreeMap<>();
    double nanos = time - before.time;
    clocks.forEach((thread, clock) -> {
      Clock earlier = before.clocks.getOrDefault(thread, new Clock("", 0, 0));
      cores.merge(clock.kind(), (clock.running() - earlier.running()) / nanos, Double::sum);
      waiting.merge(clock.kind(), (clock.waiting() - earlier.waiting()) / nanos, Double::sum);
    });
    return new Use(cores, waiting, nanos / 1e9, pauses - before.pauses, (pausedMillis - before.pausedMillis) / 1e3);
  }

  private void read(Path thread) throws IOException {
    try {
      String[] times = Files.readString(thread.resolve("schedstat")).split(" ");
      String name = Files.readString(thread.resolve("comm")).strip();
      clocks.put(thread, new Clock(kind(name), Long.parseLong(times[0]), Long.parseLong(times[1])));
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
    if (name.startsWith("SchedulerEvent")) {
      return "event queue";
    }
    return name.startsWith("AsyncDispatcher") ? "dispatcher" : name;
  }
}
