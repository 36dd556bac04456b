package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.Container;

/** One cluster, and a batch of operations that leaves it as it was, so that it can be repeated. */
abstract class Trial implements AutoCloseable {
  final TimedScheduler scheduler = new TimedScheduler();
  final Cluster cluster;

  Trial(Settings settings) {
    cluster = new Cluster(scheduler, settings);
  }

  abstract void batch(Readings readings) throws Exception;

  /** What the scheduler spends on the events that work causes. */
  final TimedScheduler.Spent spentOn(CpuClock.Work work) throws Exception {
    cluster.dispatcher().drain();
    scheduler.takeSpent();
    work.run();
    cluster.dispatcher().drain();
    return scheduler.takeSpent();
  }

  /** The scheduler's time for one heartbeat, over a heartbeat of every node. */
  final double timeHeartbeat() throws Exception {
    return spentOn(cluster::heartbeat).handling() / cluster.nodes().size();
  }

  /** Has the applications share this many running containers. */
  final List<Container> fill(List<App> apps, int containers) {
    apps.forEach(app -> app.allocate(List.of(App.request(0, containers / apps.size()))));
    cluster.heartbeat();
    List<Container> granted = new ArrayList<>();
    apps.forEach(app -> app.collect(granted));
    expect("grants", containers, granted.size());
    cluster.launch(granted);
    cluster.heartbeat();
    return granted;
  }

  /** A time must not be put down to work that did not happen. */
  static void expect(String what, long wanted, long got) {
    if (got != wanted) {
      throw new IllegalStateException("expected " + wanted + " " + what + ", got " + got);
    }
  }

  @Override
  public final void close() {
    cluster.close();
  }
}
