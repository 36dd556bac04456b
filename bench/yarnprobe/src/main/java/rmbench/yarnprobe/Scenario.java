package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;

/** An rmbench scenario at some number of nodes, with its load scaled as rmbench's --nodes scales it. Times are in nanoseconds. */
final class Scenario {
  /** Master is null for applications without one. Every is zero for those that do not come in waves. */
  record Workload(List<String> leaves, int apps, int users, int tasks, Resource size, Resource master,
      long run, long lifetime, long every, boolean stagger) {
    /** How long after the first wave the nth application's comes. */
    long delay(int n) {
      return stagger ? every / leaves.size() * (n % leaves.size()) : 0;
    }
  }

  /** They are all in one plan. Each books this many containers. */
  record Reservations(String queue, int active, int users, int containers, Resource size, long duration, long step) {}

  final int nodes;
  final Resource nodeSize;
  final long heartbeat;
  final long poll;
  final int callers;
  final long maxLag;
  final long warmup;
  final long leadIn;
  final Settings settings = Settings.empty();
  final List<Workload> workloads = new ArrayList<>();
  /** Null if there are none. */
  final Reservations reservations;
  /** Zero without preemption. */
  final long preemptionInterval;

  private final Section readers;
  private final double growth;
  private final Map<String, Double> guarantees = new LinkedHashMap<>();
  private final Map<String, Section> plans = new LinkedHashMap<>();

  /** Zero nodes is the file's own number. */
  Scenario(Section file, int nodes) {
    file.allow("version", "description", "seed", "warmup", "lead-in", "duration", "expects", "measure", "max-lag",
        "workers", "strategies", "cost-model", "costs", "cluster", "queues", "preemption", "workloads", "reservations",
        "readers");
    Section cluster = file.section("cluster");
    if (cluster.sections("nodes").size() != 1) {
      throw new IllegalArgumentException("the probe needs exactly one group of nodes");
    }
    Section group = cluster.sections("nodes").get(0);
    this.nodes = nodes > 0 ? nodes : group.count("count", "1");
    growth = (double) this.nodes / group.count("count", "1");
    nodeSize = group.size();
    heartbeat = cluster.nanos("heartbeat", "1s");
    poll = cluster.nanos("poll", cluster.text("heartbeat", "1s"));
    callers = cluster.count("callers", "2");
    maxLag = file.nanos("max-lag", "50ms");
    warmup = file.nanos("warmup", "0s");
    leadIn = file.nanos("lead-in", "0s");
    readers = file.section("readers").allow("queue-summaries", "queue-reports", "cluster-reports");

    settings.largestContainer(nodeSize);
    readQueues("root", 1, file.sections("queues"));
    preemptionInterval = file.has("preemption") ? readPreemption(file.section("preemption")) : 0;
    file.sections("workloads").forEach(section -> workloads.add(readWorkload(section)));
    reservations = file.has("reservations") ? readReservations(file.section("reservations")) : null;
  }

  List<String> leaves() {
    return List.copyOf(guarantees.keySet());
  }

  /** Reports of one kind a second. */
  double readerRate(String kind) {
    return readers.number(kind, "0") * growth;
  }

  private void readQueues(String parent, double guarantee, List<Section> children) {
    settings.set(parent + ".queues", children.stream().map(c -> c.text("name", null)).collect(Collectors.joining(",")));
    double total = children.stream().mapToDouble(Scenario::capacity).sum();
    for (Section child : children) {
      child.allow("name", "capacity", "max", "ordering", "queues", "reservable", "plan");
      String path = parent + "." + child.text("name", null);
      double share = capacity(child) / total;
      settings.set(path + ".capacity", Double.toString(100 * share));
      settings.set(path + ".maximum-capacity", child.text("max", "100"));
      if (child.has("queues")) {
        readQueues(path, guarantee * share, child.sections("queues"));
        continue;
      }
      guarantees.put(path, guarantee * share);
      if (child.flag("reservable")) {
        readPlan(path, child.section("plan"));
      } else {
        settings.set(path + ".ordering-policy", child.text("ordering", "fifo"));
      }
    }
  }

  private static double capacity(Section queue) {
    return Double.parseDouble(queue.text("capacity", "1w").replaceAll("[w%]", ""));
  }

  private void readPlan(String path, Section plan) {
    plans.put(path, plan);
    settings.reservable(path)
        .set(path + ".instantaneous-max-capacity", plan.text("instant-percent", "100"))
        .set(path + ".average-capacity", plan.text("average-percent", "100"))
        .set(path + ".reservation-window", millis(plan.nanos("window", "24h")));
    settings.values().set(YarnConfiguration.RM_RESERVATION_SYSTEM_PLAN_FOLLOWER_TIME_STEP, millis(plan.nanos("step", "1s")));
  }

  private long readPreemption(Section section) {
    section.allow("interval", "kill-after", "per-round", "dead-zone", "damping");
    Configuration values = settings.values();
    values.set(CapacitySchedulerConfiguration.PREEMPTION_WAIT_TIME_BEFORE_KILL, millis(section.nanos("kill-after", "15s")));
    values.set(CapacitySchedulerConfiguration.TOTAL_PREEMPTION_PER_ROUND, section.text("per-round", "0.1"));
    values.set(CapacitySchedulerConfiguration.PREEMPTION_MAX_IGNORED_OVER_CAPACITY, section.text("dead-zone", "0.1"));
    values.set(CapacitySchedulerConfiguration.PREEMPTION_NATURAL_TERMINATION_FACTOR, section.text("damping", "0.2"));
    return section.nanos("interval", "3s");
  }

  private Workload readWorkload(Section section) {
    section.allow("name", "queues", "apps", "users", "tasks", "memory", "vcores", "master", "run", "lifetime", "every",
        "stagger");
    List<String> leaves = leavesOf(section);
    int written = section.count("apps", Integer.toString(leaves.size()));
    int apps = Math.max(scale(written, growth), Math.min(written, leaves.size()));
    return new Workload(leaves, apps, section.count("users", "1"),
        scale(section.count("tasks", null), growth * written / apps), section.size(),
        section.has("master") ? section.section("master").size() : null, section.nanos("run", null),
        section.nanos("lifetime", section.text("every", "1000h")), section.nanos("every", "0s"), section.flag("stagger"));
  }

  private Reservations readReservations(Section section) {
    section.allow("queues", "active", "growth", "users", "share", "memory", "vcores", "duration");
    List<String> queues = leavesOf(section).stream().filter(plans::containsKey).toList();
    if (queues.size() != 1) {
      throw new IllegalArgumentException("the probe needs the reservations in exactly one plan");
    }
    String queue = queues.get(0);
    Section plan = plans.get(queue);
    int active = scale(section.count("active", null), Math.pow(growth, section.number("growth", "1")));
    int users = section.count("users", "1");
    double perUser = Math.min(plan.number("instant-percent", "100"), plan.number("average-percent", "100")) / 100;
    double share = Math.min(section.number("share", "0.5") / active, perUser / Math.ceil((double) active / users));
    Resource size = section.size();
    double perNode = Math.min((double) nodeSize.getMemorySize() / size.getMemorySize(),
        (double) nodeSize.getVirtualCores() / size.getVirtualCores());
    int containers = Math.max(1, (int) (share * guarantees.get(queue) * nodes * perNode));
    return new Reservations(queue, active, users, containers, size, section.nanos("duration", null), plan.nanos("step", "1s"));
  }

  private List<String> leavesOf(Section section) {
    List<String> named = section.has("queues") ? section.texts("queues") : List.of("root");
    // In the order in which they are named, which is that of staggered waves.
    return named.stream().flatMap(name -> leaves().stream().filter(leaf -> (leaf + ".").startsWith(name + "."))).distinct().toList();
  }

  private static int scale(int count, double factor) {
    return (int) Math.max(1, Math.round(count * factor));
  }

  private static String millis(long nanos) {
    return Long.toString(TimeUnit.NANOSECONDS.toMillis(nanos));
  }
}
