package rmbench.yarnprobe;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/** Plays a scenario's script with the clock stopped, and prints what Hadoop's preemption leaves each leaf with. */
final class Shares {
  /** An application whose containers never end, and which asks again for those that are killed. */
  private static final class Asker {
    private final App app;
    private Resource size;
    private long requests;

    Asker(App app) {
      this.app = app;
    }

    void ask(int containers, Resource each) {
      if (size != null && !size.equals(each)) {
        throw new IllegalArgumentException("the probe needs all the asks of one application to have one size");
      }
      size = each;
      app.allocate(List.of(App.request(requests++, containers, size, App.TASK_PRIORITY)));
    }

    void poll(Heartbeats heartbeats) {
      app.allocate(List.of()).forEach(container -> heartbeats.launch(container, 0));
      int killed = app.pullEnded().size();
      if (killed > 0) {
        ask(killed, size);
      }
    }
  }

  private final Cluster cluster;
  private final Map<String, Asker> askers = new LinkedHashMap<>();

  private Shares(Cluster cluster) {
    this.cluster = cluster;
  }

  static void run(Section file) throws Exception {
    file.allow("version", "description", "duration", "cluster", "queues", "preemption", "events");
    Scenario scenario = new Scenario(file.without("events"), 0);
    CapacityScheduler scheduler = new CapacityScheduler();
    try (Cluster cluster = new Cluster(scheduler, scenario.settings)) {
      new Shares(cluster).play(scenario, scheduler, file);
      System.out.printf("%8s %8s %10s  %s%n", "running", "pending", "preempted", "leaf");
      for (String leaf : scenario.leaves()) {
        QueueMetrics metrics = scheduler.getQueue(leaf).getMetrics();
        System.out.printf("%8d %8d %10d  %s%n", metrics.getAllocatedContainers(), metrics.getPendingContainers(),
            metrics.getAggregatePreemptedContainers(), leaf);
      }
    }
  }

  /** Time moves a heartbeat at a time. */
  private void play(Scenario scenario, CapacityScheduler scheduler, Section file) throws Exception {
    LoadClock clock = new LoadClock();
    cluster.join(scenario.nodes, scenario.nodeSize);
    Heartbeats heartbeats = new Heartbeats(cluster, clock, new Lateness(0, 0, 0), new Lateness(0, 0, 0));
    var policy = new ProportionalCapacityPreemptionPolicy(cluster.context(), scheduler, clock);
    Deque<Section> script = new ArrayDeque<>(file.sections("events").stream().sorted(Comparator.comparing(Shares::timeOf)).toList());
    long interval = scenario.preemptionInterval;
    long round = interval;
    for (long now = 0; now <= file.nanos("duration", null); now += scenario.heartbeat) {
      clock.set(now);
      while (!script.isEmpty() && timeOf(script.peek()) <= now) {
        act(script.poll());
      }
      askers.values().forEach(asker -> asker.poll(heartbeats));
      cluster.dispatcher().drain();
      for (Node node : cluster.nodes()) {
        heartbeats.report(node, now);
        cluster.dispatcher().drain();
      }
      for (; interval > 0 && round <= now; round += interval) {
        policy.editSchedule();
        cluster.dispatcher().drain();
      }
    }
  }

  private static long timeOf(Section event) {
    return event.nanos("at", null);
  }

  private void act(Section event) throws Exception {
    if (event.allow("at", "submit", "ask").has("submit")) {
      Section submit = event.section("submit").allow("app", "queue");
      askers.put(submit.text("app", null), new Asker(cluster.submit(submit.text("queue", null))));
    } else {
      Section ask = event.section("ask").allow("app", "count", "memory", "vcores");
      askers.get(ask.text("app", null)).ask(ask.count("count", "1"), ask.size());
    }
  }
}
