package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;

/** rmbench's burst scenario on Hadoop: two applications ask for the whole of an empty cluster at once. */
final class Saturate {
  private static final int ASKS_PER_NODE = 2;
  private static final int ASKS_PER_CALL = 1000;
  private static final long POLL_MICROS = Long.getLong("probe.poll", 100);
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final long WARM_UP_NANOS = TimeUnit.SECONDS.toNanos(22);
  private static final int REPEATS = 7;

  /** It matters, because every allocate call walks the application's open requests with its write lock held. */
  private enum Asks {
    /** Every ask is a request of its own. */
    SEPARATE,
    /** An application's asks are one request with a count. */
    MERGED
  }

  private final CapacityScheduler scheduler;
  private final Cluster cluster;
  private final List<String> queues;
  private final ExecutorService applications = thread("applications");
  private final ExecutorService dispatcher = thread("dispatcher");

  private Saturate(CapacityScheduler scheduler, Cluster cluster, List<String> queues) {
    this.scheduler = scheduler;
    this.cluster = cluster;
    this.queues = queues;
  }

  static void run(int nodes) throws Exception {
    System.out.println(Platform.describe());
    CapacityScheduler scheduler = new AccountedScheduler();
    Settings settings = Settings.tree(2);
    try (Cluster cluster = new Cluster(scheduler, settings)) {
      cluster.join(nodes, ASKS_PER_NODE);
      Saturate load = new Saturate(scheduler, cluster, settings.leaves());
      Account.open(Account.ASKED_FOR); // so that the JIT compiles the code that is measured
      for (long end = System.nanoTime() + WARM_UP_NANOS; System.nanoTime() < end;) {
        load.burst(Asks.SEPARATE);
        load.burst(Asks.MERGED);
      }
      List<Double> separate = new ArrayList<>();
      List<Double> merged = new ArrayList<>();
      System.out.printf(Locale.ROOT, "grants/s at %d nodes, polling every %d us%n", nodes, POLL_MICROS);
      System.out.printf("%-8s %9s %9s%n", "asks", "separate", "merged");
      Threads opened = Account.open(Account.ASKED_FOR);
      for (int i = 0; i < REPEATS; i++) {
        separate.add(load.burst(Asks.SEPARATE));
        merged.add(load.burst(Asks.MERGED));
        print("repeat " + (i + 1), separate.get(i), merged.get(i));
      }
      print("median", Readings.median(separate), Readings.median(merged));
      if (Account.ASKED_FOR) {
        System.out.print(Account.close(opened).format());
      }
    }
  }

  private static ExecutorService thread(String name) {
    return Executors.newSingleThreadExecutor(work -> new Thread(work, name));
  }

  private static void print(String label, double separate, double merged) {
    System.out.printf(Locale.ROOT, "%-8s %9.0f %9.0f%n", label, separate, merged);
  }

  /** Returns grants a second, and leaves the cluster empty. */
  private double burst(Asks form) throws Exception {
    int asks = ASKS_PER_NODE * cluster.nodes().size();
    long start = System.nanoTime();
    List<App> apps = cluster.submit(queues, 1);
    for (App app : apps) {
      ask(app, asks / apps.size(), form);
    }
    Future<List<Container>> collecting = applications.submit(() -> collect(apps, asks));
    Future<?> dispatching = dispatcher.submit(() -> {
      cluster.dispatcher().deliverUntil(collecting::isDone);
      return null;
    });
    offerNodesUntil(collecting);
    List<Container> granted = collecting.get();
    double seconds = (System.nanoTime() - start) / 1e9;
    dispatching.get();

    cluster.launch(granted);
    cluster.nodes().forEach(Node::finishAll);
    cluster.heartbeat();
    for (App app : apps) {
      cluster.finish(app);
      cluster.context().getRMApps().remove(app.id().getApplicationId());
    }
    return asks / seconds;
  }

  private static void ask(App app, int asks, Asks form) {
    if (form == Asks.MERGED) {
      app.allocate(List.of(App.request(0, asks)));
      return;
    }
    for (int from = 0; from < asks; from += ASKS_PER_CALL) {
      int to = Math.min(from + ASKS_PER_CALL, asks);
      app.allocate(IntStream.range(from, to).mapToObj(id -> App.request(id, 1)).toList());
    }
  }

  /** Goes straight to the scheduler. The central dispatcher handles what that posts, on a thread of its own. */
  private void offerNodesUntil(Future<?> collected) {
    while (true) {
      for (Node node : cluster.nodes()) {
        if (collected.isDone()) {
          return;
        }
        scheduler.handle(new NodeUpdateSchedulerEvent(node.record()));
      }
    }
  }

  private static List<Container> collect(List<App> apps, int wanted) {
    List<Container> granted = new ArrayList<>();
    long due = System.nanoTime();
    for (long end = due + PATIENCE_NANOS; granted.size() < wanted;) {
      if (System.nanoTime() > end) {
        throw new IllegalStateException("only " + granted.size() + " of " + wanted + " containers were granted");
      }
      // As in rmbench, the interval runs from the start of one poll to the start of the next.
      LockSupport.parkNanos(due + TimeUnit.MICROSECONDS.toNanos(POLL_MICROS) - System.nanoTime());
      due = System.nanoTime();
      apps.forEach(app -> app.collect(granted));
    }
    return granted;
  }
}
