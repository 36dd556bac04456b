package rmbench.yarnprobe;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/** Where the JVM's CPU went in a stretch of a load: by thread and, if the ledger was open, by operation. */
record Account(Threads.Use threads, Map<String, Ledger.Entry> operations) {
  /** Whether the checks keep the ledger and print their accounts. That slows them a little. */
  static final boolean ASKED_FOR = Boolean.getBoolean("probe.account");

  private static final double LEAST_CORES = 0.001;

  static Threads open(boolean withLedger) throws IOException {
    if (withLedger) {
      Ledger.open();
    }
    return new Threads();
  }

  static Account close(Threads opened) throws IOException {
    return new Account(new Threads().since(opened), Ledger.close());
  }

  String format() {
    StringBuilder out = new StringBuilder(row("thread", "cores   waiting for one"));
    threads.cores().forEach((kind, cores) ->
        out.append(cores < LEAST_CORES ? "" : row(kind, "%.3f %9.3f", cores, threads.waiting().get(kind))));
    out.append(row("all threads", "%.3f", threads.total()));
    out.append(row("the collector's pauses", "%d in %.1f s, which took %.3f s",
        threads.pauses(), threads.seconds(), threads.pausedSeconds()));
    out.append(row("operation", "cores   calls/s      mean   count"));
    operations.forEach((name, entry) -> {
      double cores = entry.total() / 1e9 / threads.seconds();
      out.append(cores < LEAST_CORES ? "" : row(name, "%.3f %9.1f %9s %7.1f",
          cores, entry.calls() / threads.seconds(), Cost.duration(entry.mean()), entry.meanCount()));
    });
    return out.toString();
  }

  private static String row(String name, String format, Object... figures) {
    return String.format(Locale.ROOT, "  %-46s", name) + String.format(Locale.ROOT, format, figures) + "\n";
  }
}
