package rmbench.yarnprobe;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Writes rmbench's cost models, with the measurements behind them in comments. The trials say how an operation grows. Where
 * the load in use makes that operation, it says how long it takes.
 *
 * <p>Each cost names the innermost lock that Hadoop's source holds for most of the operation. README.md has the reasons.
 */
final class ModelFile {
  /** The queues from root to the leaf, in {@link ReleaseTrial} and {@link InUse}. */
  private static final int SHORTEST_PATH = 2;

  private final Readings readings;
  private final InUse inUse;
  private final String description;

  ModelFile(Readings readings, InUse inUse, String description) {
    this.readings = readings;
    this.inUse = inUse;
    this.description = description;
  }

  String withCollector() {
    return header(description + "; with the collector's pauses") + "base: yarn\n"
        + "collector: {pause: " + Cost.duration(inUse.pause()) + ", every: " + Cost.duration(inUse.workBetweenPauses()) + "}\n";
  }

  private static String header(String description) {
    return "version: 1\nsource: measured\ndescription: '" + description.replace("'", "''") + "'\n";
  }

  String operations() {
    StringBuilder out = new StringBuilder(header(description)).append("costs:\n");
    costs().forEach(cost -> out.append(cost.format()));
    out.append("\n# Where the CPU went while the scheduler was in use.\n");
    inUse.account().format().lines().forEach(line -> out.append('#').append(line).append('\n'));
    out.append("\n# The points of the trials. Each is the median of its batches.\n");
    out.append(row("count", "measured", "batches", "shape"));
    for (String series : readings.series()) {
      out.append("#\n# ").append(series).append('\n');
      readings.points(series).forEach(p -> out.append(row(p.count(), Cost.duration(p.time()), p.batches(), p.shape())));
    }
    return out.toString();
  }

  private List<Cost> costs() {
    return List.of(
        new Cost("heartbeat", "node", inUse.mean("heartbeat")),
        propose().scaledTo(inUse.search(), 0,
            Map.of("queues", inUse.childrenOfRoot(), "applications", inUse.applicationsOfALeaf(), "users", inUse.usersOfALeaf())),
        new Cost("grant", "application", readings.line("grant by depth")).scaledTo(inUse.mean("grant"), SHORTEST_PATH, Map.of()),
        complete().scaledTo(inUse.mean("complete") + inUse.mean("launch"), SHORTEST_PATH, Map.of()),
        ask(),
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
        scan(),
        reserve().scaledTo(inUse.mean("reserve"), 0, Map.of("breakpoints", inUse.breakpoints())),
        planStep(),
        tables("queue-report", "application", "queues", "applications"),
        tables("cluster-report", "queue", "queues").scaledTo(inUse.mean("cluster-reports"), 0, Map.of("queues", inUse.queues())),
        dispatch(),
        new Cost("accept", "none", inUse.per("dispatch of an application's event", "app_added")));
  }

  /** The load asks one request at a time, so it cannot tell what each adds. */
  private Cost ask() {
    double each = readings.line("ask").each();
    return new Cost("ask", "application", new Line(inUse.mean("ask") - each, each));
  }

  /** Only the parts that hold queues' locks. The rest of a round holds up nobody. */
  private Cost scan() {
    String series = "scan under root's lock";
    double smallest = readings.first(series + " by queues");
    return new Cost("scan", "queue", smallest)
        .by("queues", readings.points(series + " by queues"), smallest)
        .by("applications", readings.points(series + " by applications"), smallest)
        .scaledTo(inUse.mean(series), 0, Map.of("queues", inUse.queues(), "applications", inUse.applications()))
        .by("containers", readings.points("scan for victims"), 0);
  }

  private Cost planStep() {
    double changes = inUse.changesInAStep();
    return tables("plan-step", "membership", "reservations")
        .per("starts", readings.median("plan-step for each start"))
        .per("ends", readings.median("plan-step for each end"))
        .scaledTo(inUse.mean("plan-step"), 0, Map.of("reservations", inUse.reservations(), "starts", changes, "ends", changes));
  }

  /** A container makes several events in its life. They are all charged when it ends. */
  private Cost dispatch() {
    Line status = inUse.of("dispatch of a status").line();
    return new Cost("dispatch", "none", new Line(status.cpu() + inUse.mean("dispatch of an update"), status.each()))
        .per("ends", inUse.per("dispatch of a container's event", "complete"));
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
        .by("applications", readings.points("search by applications"), idle + parent)
        .by("users", readings.excess("search by users", "search by applications"), 0);
  }

  /** rmbench has no launch. Like an end, it comes once for each container, in a heartbeat. */
  private Cost complete() {
    Line line = readings.line("complete by depth");
    return new Cost("complete", "queue", new Line(line.cpu() + readings.median("launch"), line.each()));
  }

  private Cost collect() {
    Line poll = inUse.of("collect").line();
    Line ended = inUse.of("collect of ended containers").line();
    return new Cost("collect", "application", new Line(poll.cpu() + ended.cpu(), ended.each()))
        .by("requests", readings.points("collect by requests"), readings.first("collect by requests"))
        .per("containers", poll.each() - ended.each());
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
