package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.protocolrecords.GetQueueInfoRequest;
import org.apache.hadoop.yarn.event.EventDispatcher;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;

/**
 * Plays a scenario on Hadoop at one size. The load comes when it is due, however late the scheduler is. Hadoop's own
 * central dispatcher and scheduler event queue run, each on its thread.
 */
final class OpenLoop {
  /** The load runs this long before the window, for the threads and the collector to settle. */
  private static final long LEAD = TimeUnit.SECONDS.toNanos(3);

  /** Behind names what did not keep up, the scheduler's event queue first. Cores is the CPU time of the whole JVM a second. */
  record Outcome(long p99, double missed, double grantsPerSecond, double killsPerSecond, double cores, List<String> behind) {}

  static final String EVENT_QUEUE = "event queue";

  private interface Turn {
    void take(long number, long due) throws Exception;
  }

  private final Scenario scenario;
  private final long end;
  private final CapacityScheduler scheduler;
  private final Cluster cluster;
  private final LoadClock clock = new LoadClock();
  private final Lateness events;
  private final Heartbeats heartbeats;
  private final Bookings bookings;
  private final List<Slot> slots = new ArrayList<>();
  private final List<Map.Entry<String, Lateness>> others = new ArrayList<>();
  private final List<FutureTask<Void>> threads = new ArrayList<>();

  private OpenLoop(Scenario scenario, long window, CapacityScheduler scheduler, Cluster cluster) {
    this.scenario = scenario;
    this.scheduler = scheduler;
    this.cluster = cluster;
    end = LEAD + window;
    events = new Lateness(LEAD, end);
    cluster.join(scenario.nodes, scenario.nodeSize);
    heartbeats = new Heartbeats(cluster, clock, events);
    bookings = scenario.reservations == null ? null : new Bookings(scenario.reservations, cluster, clock);
  }

  static Outcome play(Scenario scenario, long window) throws Exception {
    CapacityScheduler scheduler = new CapacityScheduler();
    try (Cluster cluster = new Cluster(scheduler, scenario.settings)) {
      OpenLoop run = new OpenLoop(scenario, window, scheduler, cluster);
      run.addSlots();
      run.fill();
      return run.measure();
    }
  }

  private void addSlots() {
    Random random = new Random(1);
    for (Scenario.Workload workload : scenario.workloads) {
      for (int n = 0; n < workload.apps(); n++) {
        if (workload.every() == 0) { // the first lifetime is cut short, so that they do not all end together
          slots.add(new Slot(workload, n, -random.nextLong(workload.lifetime()), workload.lifetime()));
          continue;
        }
        long period = (workload.lifetime() + workload.every() - 1) / workload.every() * workload.every();
        for (long wave = 0; wave < period; wave += workload.every()) {
          slots.add(new Slot(workload, n, LEAD + wave, period));
        }
      }
    }
    for (int n = 0; bookings != null && n < scenario.reservations.active(); n++) {
      slots.add(new Slot(scenario.reservations, bookings, n));
    }
    Collections.shuffle(slots, random);
  }

  /** With the clock stopped, gives every application what it can have. */
  private void fill() throws Exception {
    if (bookings != null) {
      bookings.step(); // tells the plan its capacity
      for (int n = 0; n < scenario.reservations.active(); n++) {
        bookings.book(n);
      }
      bookings.step();
    }
    for (Slot slot : slots) {
      slot.poll(cluster, 0, heartbeats::launch);
      cluster.dispatcher().drainUntil("an application to start", () -> {
        if (slot.isStarting()) {
          slot.begin(cluster);
        }
        return !slot.isStarting();
      });
    }
    for (int round = 0; round < 2; round++) { // one grants, and the next reports the containers as running
      for (Node node : cluster.nodes()) {
        heartbeats.report(node, 0);
        cluster.dispatcher().drain();
      }
      for (Slot slot : slots) {
        slot.poll(cluster, 0, heartbeats::launch);
      }
    }
    cluster.dispatcher().drain();
    System.gc(); // of the sizes before this one
  }

  private Outcome measure() throws Exception {
    addLoad();
    try (EventDispatcher<SchedulerEvent> queue = new EventDispatcher<>(heartbeats::handle, "SchedulerEventDispatcher")) {
      queue.init(scenario.settings.values());
      queue.start();
      cluster.startDispatching(queue);
      clock.start();
      threads.forEach(task -> new Thread(task).start());

      QueueMetrics metrics = scheduler.getRootQueueMetrics();
      clock.await(LEAD);
      long grantsBefore = metrics.getAggregateAllocatedContainers();
      long killsBefore = metrics.getAggregatePreemptedContainers();
      long cpuBefore = processCpu();
      clock.await(end);
      double cores = (double) (processCpu() - cpuBefore) / (end - LEAD);
      double seconds = (end - LEAD) / 1e9;
      double grants = (metrics.getAggregateAllocatedContainers() - grantsBefore) / seconds;
      double kills = (metrics.getAggregatePreemptedContainers() - killsBefore) / seconds;
      for (FutureTask<Void> thread : threads) {
        thread.get();
      }
      cluster.dispatcher().stop();
      queue.stop();
      heartbeats.end();
      return new Outcome(events.p99(), events.skippedShare(), grants, kills, cores, behind());
    }
  }

  private static long processCpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  private List<String> behind() {
    return Stream.concat(Stream.of(Map.entry(EVENT_QUEUE, events)), others.stream())
        .filter(queue -> queue.getValue().isBehind(scenario.maxLag)).map(Map.Entry::getKey).distinct().toList();
  }

  private void addLoad() {
    List<Node> nodes = List.copyOf(cluster.nodes());
    addThread("heartbeats", n -> n * scenario.heartbeat / nodes.size(),
        (n, due) -> heartbeats.send(nodes.get((int) (n % nodes.size())), due));
    int callers = Math.min(scenario.callers, slots.size());
    for (int i = 0; i < callers; i++) {
      addCaller(slots.subList(slots.size() * i / callers, slots.size() * (i + 1) / callers));
    }
    if (bookings != null) {
      int active = scenario.reservations.active();
      addThread("admissions", n -> bookings.due(active + n), (n, due) -> bookings.book(active + n));
      addRounds("plan follower", scenario.reservations.step(), bookings::step);
    }
    if (scenario.preemptionInterval > 0) {
      ProportionalCapacityPreemptionPolicy policy = new ProportionalCapacityPreemptionPolicy();
      policy.init(scenario.settings.values(), cluster.context(), scheduler);
      addRounds("preemption", scenario.preemptionInterval, policy::editSchedule);
    }
    addReader("queue-summaries", scenario.leaves(), false, false);
    addReader("queue-reports", scenario.leaves(), true, false);
    addReader("cluster-reports", List.of("root"), false, true);
  }

  private void addCaller(List<Slot> own) {
    Set<Slot> starting = new LinkedHashSet<>();
    addThread("applications", n -> n * scenario.poll / own.size(), (n, due) -> {
      starting.forEach(slot -> slot.begin(cluster));
      starting.removeIf(slot -> !slot.isStarting());
      Slot slot = own.get((int) (n % own.size()));
      slot.poll(cluster, due, heartbeats::launch);
      if (slot.isStarting()) {
        starting.add(slot);
      }
    });
  }

  private void addReader(String kind, List<String> queues, boolean withApps, boolean recursive) {
    double rate = scenario.readerRate(kind);
    if (rate > 0) {
      addThread("readers", n -> (long) (n * 1e9 / rate), (n, due) -> cluster.context().getClientRMService().getQueueInfo(
          GetQueueInfoRequest.newInstance(queues.get((int) (n % queues.size())), withApps, true, recursive)));
    }
  }

  /** Takes every turn, late if need be. */
  private void addThread(String name, LongUnaryOperator dueOf, Turn turn) {
    Lateness lateness = watch(name);
    threads.add(new FutureTask<>(() -> {
      for (long n = 0; dueOf.applyAsLong(n) < end; n++) {
        long due = dueOf.applyAsLong(n);
        clock.await(due);
        long now = clock.now();
        lateness.begin(due, now);
        if (now <= end) {
          turn.take(n, due);
        }
      }
      return null;
    }));
  }

  /** Skips the ticks that pass during a round. */
  private void addRounds(String name, long period, Runnable round) {
    Lateness lateness = watch(name);
    threads.add(new FutureTask<>(() -> {
      for (long due = period; due < end; due += period) {
        if (clock.now() >= due + period) {
          lateness.skip(due);
          continue;
        }
        clock.await(due);
        lateness.begin(due, due); // rounds are judged by how many are skipped
        round.run();
      }
      return null;
    }));
  }

  private Lateness watch(String name) {
    Lateness lateness = new Lateness(LEAD, end);
    others.add(Map.entry(name, lateness));
    return lateness;
  }
}
