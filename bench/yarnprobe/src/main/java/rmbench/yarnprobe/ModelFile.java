package rmbench.yarnprobe;

import java.util.List;
import java.util.Locale;

/**
 * Turns readings into an rmbench cost model, with the points behind it in comments.
 *
 * <p>Each cost names the innermost lock that Hadoop's source holds for most of the operation. README.md has the reasons.
 */
final class ModelFile {
  /** The queues from root to the leaf in {@link ReleaseTrial}. */
  private static final int SHORTEST_PATH = 2;

  private final Readings readings;

  ModelFile(Readings readings) {
    this.readings = readings;
  }

  String format(String description) {
    StringBuilder out = new StringBuilder("version: 1\nsource: measured\n");
    out.append("description: '").append(description.replace("'", "''")).append("'\ncosts:\n");
    costs().forEach(cost -> out.append(cost.format()));
    out.append("\n# The points behind these costs. Each is the median of its batches.\n");
    out.append(row("count", "measured", "batches", "shape"));
    for (String series : readings.series()) {
      out.append("#\n# ").append(series).append('\n');
      readings.points(series).forEach(p -> out.append(row(p.count(), Cost.duration(p.time()), p.batches(), p.shape())));
    }
    return out.toString();
  }

  private List<Cost> costs() {
    return List.of(
        constant("heartbeat", "node"),
        propose(),
        new Cost("grant", "application", readings.line("grant by depth")),
        complete(),
        new Cost("ask", "application", readings.line("ask")),
        collect(),
        new Cost("withdraw", "application", readings.line("withdraw")),
        release(),
        constant("submit", "membership"),
        constant("finish", "membership"),
        tables("join", "membership", "queues", "applications"),
        tables("remove", "membership", "queues", "applications"),
        tables("resize", "membership", "queues", "applications"),
        constant("mark", "application"),
        constant("unmark", "node"),
        constant("kill", "queue"),
        tables("scan", "queue", "queues", "applications").by("containers", readings.points("scan for victims"), 0),
        reserve(),
        tables("plan-step", "membership", "reservations")
            .per("starts", readings.median("plan-step for each start"))
            .per("ends", readings.median("plan-step for each end")),
        tables("queue-report", "application", "queues", "applications"),
        tables("cluster-report", "queue", "queues"));
  }

  private Cost constant(String operation, String under) {
    return new Cost(operation, under, readings.median(operation));
  }

  /** Each count was varied alone, from the smallest cluster, which is the first point of the first count. */
  private Cost tables(String operation, String under, String... counts) {
    double smallest = readings.first(operation + " by " + counts[0]);
    Cost cost = new Cost(operation, under, smallest);
    for (String count : counts) {
      cost.by(count, readings.points(operation + " by " + count), smallest);
    }
    return cost;
  }

  /** The smallest search that succeeds enters one parent and one leaf. A longer chain tells their shares apart. */
  private Cost propose() {
    double idle = Math.max(0, readings.median("search without demand"));
    double parent = readings.line("search by depth").each();
    return new Cost("propose", "scheduler", idle)
        .by("queues", readings.points("search by queues"), readings.first("search by queues") - parent)
        .by("applications", readings.points("search by applications"), idle + parent);
  }

  /** rmbench has no launch. Like an end, it comes once for each container, in a heartbeat. */
  private Cost complete() {
    Line line = readings.line("complete by depth");
    return new Cost("complete", "queue", new Line(line.cpu() + readings.median("launch"), line.each()));
  }

  private Cost collect() {
    double bare = readings.first("collect by requests");
    double notice = readings.line("collect of ended containers").each();
    return new Cost("collect", "application", new Line(bare, notice))
        .by("requests", readings.points("collect by requests"), bare)
        .per("containers", readings.line("collect of new containers").each() - notice);
  }

  /** rmbench charges complete for a released container too. */
  private Cost release() {
    Line line = readings.line("release");
    double completing = readings.line("complete by depth").at(SHORTEST_PATH);
    return new Cost("release", "queue", new Line(line.cpu(), line.each() - completing));
  }

  /** Reservations that share their times add nothing to an admission. */
  private Cost reserve() {
    double bare = readings.median("reserve by reservations");
    return new Cost("reserve", "plan", bare).by("breakpoints", readings.points("reserve by breakpoints"), bare);
  }

  private static String row(Object... cells) {
    return String.format(Locale.ROOT, "# %9s %9s %8s  %s\n", cells);
  }
}
