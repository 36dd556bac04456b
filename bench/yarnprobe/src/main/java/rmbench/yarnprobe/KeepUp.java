package rmbench.yarnprobe;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Searches for the size at which the scheduler's event queue falls behind a scenario's load. */
final class KeepUp {
  private static final long WINDOW = TimeUnit.SECONDS.toNanos(Long.getLong("probe.window", 10));

  private static final long WARM_UP = TimeUnit.SECONDS.toNanos(20);

  /** The search ends when its bounds are this near, or when it has no time for another size. */
  private static final double CLOSE = 1.1;
  private static final long BUDGET = TimeUnit.SECONDS.toNanos(Long.getLong("probe.budget", 240));

  private final String name;
  private final Section file;
  private final StringBuilder benchmarks = new StringBuilder();
  private final int maxNodes;

  KeepUp(Path path, int maxNodes) throws IOException {
    name = path.getFileName().toString().replaceFirst("[.][^.]*$", "").replaceAll("[^\\w.-]", "_");
    file = Section.read(path);
    this.maxNodes = maxNodes;
  }

  /** Plays these sizes, or searches if there are none. */
  void run(List<Integer> sizes) throws Exception {
    long deadline = System.nanoTime() + BUDGET;
    Scenario written = new Scenario(file, 0);
    System.out.println(Platform.describe());
    warmUp(file, written.nodes, Account.ASKED_FOR);
    System.out.printf("%7s %12s %14s %10s %7s %9s %8s %6s  %s%n",
        "nodes", "reservations", "dispatcher p99", "queue p99", "missed", "grants/s", "kills/s", "cores", "behind");
    for (int nodes : sizes) {
      keepsUp(nodes);
    }
    if (sizes.isEmpty()) {
      search(written.nodes, deadline);
    }
    System.out.printf("%n%s", benchmarks); // for benchstat, in rmbench's units
  }

  /** It starts small, so that the JIT has a core. A second cluster makes it drop what it assumed of the first. */
  static void warmUp(Section file, int nodes, boolean withLedger) throws Exception {
    OpenLoop.play(new Scenario(file, (nodes + 2) / 3), WARM_UP, withLedger);
    OpenLoop.play(new Scenario(file, (nodes + 1) / 2), WARM_UP, withLedger);
  }

  private void search(int first, long deadline) throws Exception {
    int kept = 0;
    int failed = 0;
    long longest = 0;
    for (int nodes = first; nodes > 0 && System.nanoTime() + longest < deadline; nodes = next(kept, failed)) {
      long start = System.nanoTime();
      if (keepsUp(nodes)) {
        kept = nodes;
      } else {
        failed = nodes;
      }
      longest = Math.max(longest, System.nanoTime() - start);
    }
    if (failed == 0) {
      System.out.printf("The event queue keeps up at %d nodes, the most that were tried.%n", kept);
    } else if (kept == 0) {
      System.out.printf("The event queue falls behind at %d nodes, the fewest that were tried.%n", failed);
    } else {
      System.out.printf("The event queue keeps up at %d nodes and falls behind at %d.%n", kept, failed);
    }
  }

  /** Returns zero when the search is over. */
  private int next(int kept, int failed) {
    if (failed == 0) {
      return kept < maxNodes ? Math.min(2 * kept, maxNodes) : 0;
    }
    if (kept == 0) {
      return failed / 2;
    }
    return failed <= Math.max(CLOSE * kept, kept + 1) ? 0 : (int) Math.ceil(Math.sqrt((double) kept * failed));
  }

  private boolean keepsUp(int nodes) throws Exception {
    Scenario scenario = new Scenario(file, nodes);
    OpenLoop.Outcome outcome = OpenLoop.play(scenario, WINDOW, Account.ASKED_FOR);
    System.out.printf(Locale.ROOT, "%7d %12d %14s %10s %6.0f%% %9.0f %8.0f %6.2f  %s%n",
        nodes, scenario.reservations == null ? 0 : scenario.reservations.active(),
        Cost.duration(outcome.dispatcherP99()), Cost.duration(outcome.queueP99()), 100 * outcome.missed(),
        outcome.grantsPerSecond(), outcome.killsPerSecond(), outcome.account().threads().total(),
        String.join(", ", outcome.behind()));
    benchmarks.append(String.format(Locale.ROOT,
        "BenchmarkScenario/scenario=%s/nodes=%d/strategy=real-hadoop 1 %.6f p99-lag-sec %.6f p99-sched-lag-sec%n",
        name, nodes, outcome.dispatcherP99() / 1e9, outcome.queueP99() / 1e9));
    if (Account.ASKED_FOR) {
      System.out.print(outcome.account().format());
    }
    return !outcome.behind().contains(OpenLoop.EVENT_QUEUE);
  }
}
