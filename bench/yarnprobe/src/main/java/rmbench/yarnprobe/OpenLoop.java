package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.protocolrecords.GetQueueInfoRequest;
import org.apache.hadoop.yarn.event.EventDispatcher;
import org.apache.hadoop.yarn.server.resourcemanager.ClientRMService;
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

  /** The p99s are of heartbeats' lag. Behind names what did not keep up, the scheduler's event queue first. */
  record Outcome(long dispatcherP99, long queueP99, double missed, double grantsPerSecond, double killsPerSecond,
      Account account, List<String> behind) {}

  static final String EVENT_QUEUE = "event queue";

  private interface Turn {
    void take(long number, long due) throws Exception;
  }

  private final Scenario scenario;
  // Waves and preemption begin at zero. The load runs in real time from live, and is measured from start to end.
  private final long zero;
  private final long live;
  private final long start;
  private final long end;
  private final CapacityScheduler scheduler;
  private final Cluster cluster;
  private final LoadClock clock = new LoadClock();
  private final Lateness dispatcher;
  private final Lateness events;
  private final Heartbeats heartbeats;
  private final Bookings bookings;
  private final AccountedPolicy policy;
  private final List<Slot> slots = new ArrayList<>();
  private final List<Map.Entry<String, Lateness>> others = new ArrayList<>();
  private final List<FutureTask<Void>> threads = new ArrayList<>();
  private final CountDownLatch accounted = new CountDownLatch(1);
  private long booked;

  private OpenLoop(Scenario scenario, long window, CapacityScheduler scheduler, Cluster cluster) {
    this.scenario = scenario;
    this.scheduler = scheduler;
    this.cluster = cluster;
    zero = LEAD + scenario.warmup % TimeUnit.SECONDS.toNanos(1); // keeps the phase of preemption against the plan
    start = zero + scenario.leadIn;
    live = start - LEAD;
    end = start + window;
    events = new Lateness(start, end, scenario.maxLag);
    dispatcher = watch("dispatcher", scenario.maxLag);
    cluster.join(scenario.nodes, scenario.nodeSize);
    heartbeats = new Heartbeats(cluster, clock, dispatcher, events);
    bookings = scenario.reservations == null ? null : new Bookings(scenario.reservations, cluster, clock);
    policy = new AccountedPolicy(cluster.context(), scheduler, clock);
  }

  static Outcome play(Scenario scenario, long window, boolean withLedger) throws Exception {
    CapacityScheduler scheduler = new AccountedScheduler();
    try (Cluster cluster = new Cluster(scheduler, scenario.settings)) {
      OpenLoop run = new OpenLoop(scenario, window, scheduler, cluster);
      run.addSlots();
      run.fill();
      return run.measure(withLedger);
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
          slots.add(new Slot(workload, n, zero + workload.delay(n) + wave, period));
        }
      }
    }
    for (int n = 0; bookings != null && n < scenario.reservations.active(); n++) {
      slots.add(new Slot(scenario.reservations, bookings, n));
    }
    Collections.shuffle(slots, random);
  }

  /** Brings the cluster to where the load goes live, in a few long steps and with the clock stopped. */
  private void fill() throws Exception {
    if (bookings != null) {
      bookings.step(); // tells the plan its capacity
    }
    stepTo(0);
    if (zero <= live) {
      stepTo(zero);
    }
    long interval = scenario.preemptionInterval;
    for (long round = zero + interval; interval > 0 && round <= live; round += interval) {
      stepTo(round);
      policy.editSchedule();
    }
    stepTo(live);
    System.gc(); // of the sizes before this one
  }

  /** Makes the reservations and applications that are due, and gives each node a heartbeat. */
  private void stepTo(long time) throws Exception {
    clock.set(time);
    if (bookings != null) {
      while (bookings.due(booked) <= time) {
        bookings.book(booked++);
      }
      bookings.step();
    }
    pollAll(time);
    for (Node node : cluster.nodes()) {
      heartbeats.report(node, time);
      cluster.dispatcher().drain();
    }
    pollAll(time);
  }

  private void pollAll(long time) throws Exception {
    for (Slot slot : slots) {
      slot.poll(cluster, time, heartbeats::launch);
      cluster.dispatcher().drainUntil("an application to start", () -> {
        if (slot.isStarting()) {
          slot.begin(cluster);
        }
        return !slot.isStarting();
      });
    }
  }

  private Outcome measure(boolean withLedger) throws Exception {
    try (EventDispatcher<SchedulerEvent> queue = new EventDispatcher<>(heartbeats::handle, "SchedulerEventDispatcher")) {
      queue.init(scenario.settings.values());
      queue.start();
      cluster.startDispatching(queue);
      clock.start();
      addLoad();

      QueueMetrics metrics = scheduler.getRootQueueMetrics();
      clock.await(start);
      long grantsBefore = metrics.getAggregateAllocatedContainers();
      long killsBefore = metrics.getAggregatePreemptedContainers();
      Threads opened = Account.open(withLedger);
      clock.await(end);
      Account account = Account.close(opened);
      accounted.countDown();
      double seconds = (end - start) / 1e9;
      double grants = (metrics.getAggregateAllocatedContainers() - grantsBefore) / seconds;
      double kills = (metrics.getAggregatePreemptedContainers() - killsBefore) / seconds;
      for (FutureTask<Void> thread : threads) {
        thread.get();
      }
      cluster.dispatcher().awaitBacklog();
      cluster.dispatcher().stop();
      queue.stop();
      heartbeats.end();
      return new Outcome(dispatcher.p99(), events.p99(), events.skippedShare(), grants, kills, account, behind());
    }
  }

  private List<String> behind() {
    return Stream.concat(Stream.of(Map.entry(EVENT_QUEUE, events)), others.stream())
        .filter(queue -> queue.getValue().isBehind()).map(Map.Entry::getKey).distinct().toList();
  }

  private void addLoad() {
    List<Node> nodes = List.copyOf(cluster.nodes());
    addThread("heartbeats", n -> live + n * scenario.heartbeat / nodes.size(),
        (n, due) -> heartbeats.send(nodes.get((int) (n % nodes.size())), due));
    int callers = Math.min(scenario.callers, slots.size());
    for (int i = 0; i < callers; i++) {
      addCaller(slots.subList(slots.size() * i / callers, slots.size() * (i + 1) / callers));
    }
    if (bookings != null) {
      addThread("admissions", n -> bookings.due(booked + n), (n, due) -> bookings.book(booked + n));
      addFollower(scenario.reservations.step());
    }
    if (scenario.preemptionInterval > 0) {
      addPreemption(scenario.preemptionInterval);
    }
    addReader("queue-summaries", scenario.leaves(), false, false);
    addReader("queue-reports", scenario.leaves(), true, false);
    addReader("cluster-reports", List.of("root"), false, true);
  }

  private void addCaller(List<Slot> own) {
    Set<Slot> starting = new LinkedHashSet<>();
    addThread("applications", n -> live + n * scenario.poll / own.size(), (n, due) -> {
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
    ClientRMService clients = cluster.context().getClientRMService();
    if (rate > 0) {
      addThread("readers", n -> live + (long) (n * 1e9 / rate), (n, due) -> {
        long began = Ledger.begin();
        clients.getQueueInfo(GetQueueInfoRequest.newInstance(queues.get((int) (n % queues.size())), withApps, true, recursive));
        Ledger.end(began, kind);
      });
    }
  }

  /** Takes every turn, late if need be. */
  private void addThread(String name, LongUnaryOperator dueOf, Turn turn) {
    Lateness lateness = watch(name, scenario.maxLag);
    start(name, () -> {
      for (long n = 0; dueOf.applyAsLong(n) < end; n++) {
        long due = dueOf.applyAsLong(n);
        clock.await(due);
        long now = clock.now();
        lateness.begin(due, now);
        if (now <= end) {
          turn.take(n, due);
        }
      }
    });
  }

  /**
   * Rests for a whole step after each, as Hadoop's does. It is behind if a reservation that just missed one step takes
   * effect over a further step late.
   */
  private void addFollower(long step) {
    Lateness lateness = watch("plan follower", step);
    start("plan follower", () -> {
      long began = live;
      for (long due = live + step; due < end; due = clock.now() + step) {
        clock.await(due);
        long late = began + step;
        began = clock.now();
        bookings.step();
        lateness.count(late, Math.min(clock.now(), end));
      }
    });
  }

  /** Has a fixed rate, and skips the ticks that pass during a round. */
  private void addPreemption(long period) {
    Lateness lateness = watch("preemption", scenario.maxLag);
    start("preemption", () -> {
      for (long due = zero + (Math.max(0, live - zero) / period + 1) * period; due < end; due += period) {
        if (clock.now() >= due + period) {
          lateness.skip(due);
          continue;
        }
        clock.await(due);
        lateness.begin(due, due); // rounds are judged by how many are skipped
        policy.editSchedule();
      }
    });
  }

  /** The thread lasts until its CPU time has been read. */
  private void start(String name, CpuClock.Work work) {
    FutureTask<Void> task = new FutureTask<>(() -> {
      work.run();
      accounted.await();
      return null;
    });
    threads.add(task);
    new Thread(task, name).start();
  }

  private Lateness watch(String name, long maxLag) {
    Lateness lateness = new Lateness(start, end, maxLag);
    others.add(Map.entry(name, lateness));
    return lateness;
  }
}
