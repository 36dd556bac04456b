package rmbench.yarnprobe;

import java.util.List;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.TempQueuePerPartition;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;

/** Rounds of the preemption policy with nothing to take back, and over a cluster that one application fills. */
final class ScanTrial extends Trial {
  private static final int SLOTS = 16;
  private static final int ROUNDS = 4;

  private final TimedPolicy policy = new TimedPolicy();
  private final String shape;
  private final int queues;
  private final int apps;
  private final int containers;
  private final List<App> rivals;

  static Trial byQueues(int leaves) throws Exception {
    return new ScanTrial(Settings.tree(leaves), 0, 0);
  }

  static Trial byApplications(int apps) throws Exception {
    return new ScanTrial(Settings.tree(1), apps, 0);
  }

  static Trial byContainers(int containers) throws Exception {
    return new ScanTrial(Settings.tree(4), 1, containers);
  }

  private ScanTrial(Settings settings, int appsPerLeaf, int containers) throws Exception {
    super(settings);
    this.containers = containers;
    cluster.join(Math.max(containers / SLOTS, SLOTS), SLOTS);
    List<App> all = cluster.submit(settings.leaves(), appsPerLeaf);
    queues = settings.queues();
    apps = all.size();
    shape = queues + " queues, " + apps + " apps";
    if (containers > 0) {
      fill(all.subList(0, 1), containers); // with a single holder, the policy looks at every container
    }
    rivals = containers > 0 ? all.subList(1, apps) : List.of();

    // Marks never ripen into kills, so every round sees the same cluster.
    scheduler.getConfiguration().setLong(CapacitySchedulerConfiguration.PREEMPTION_WAIT_TIME_BEFORE_KILL, 86_400_000);
    policy.init(settings.values(), cluster.context(), scheduler);
  }

  @Override
  void batch(Readings readings) throws Exception {
    double calm = timeRound(0);
    if (containers > 0) {
      readings.add("scan for victims", shape, containers, timeRound(containers) - calm);
      if (policy.getToPreemptContainers().isEmpty()) {
        throw new IllegalStateException("the policy chose no victim among " + shape);
      }
      return;
    }
    String by = apps > 0 ? " by applications" : " by queues";
    int count = apps > 0 ? apps : queues;
    readings.add("scan under root's lock" + by, shape, count, policy.copying);
  }

  /** Notes how long a round takes to copy the queues, which it does under root's read lock. */
  private static final class TimedPolicy extends ProportionalCapacityPreemptionPolicy {
    private long start;
    private long copying;

    @Override
    public synchronized void editSchedule() {
      copying = 0;
      start = CpuClock.now();
      super.editSchedule();
    }

    /** The first call of a round comes straight after the copy. */
    @Override
    public TempQueuePerPartition getQueueByPartition(String queue, String partition) {
      if (copying == 0) {
        copying = CpuClock.since(start);
      }
      return super.getQueueByPartition(queue, partition);
    }
  }

  private double timeRound(int demand) throws Exception {
    rivals.forEach(app -> app.allocate(List.of(App.request(0, demand))));
    double spent = CpuClock.time(() -> {
      for (int i = 0; i < ROUNDS; i++) {
        policy.editSchedule();
      }
    });
    cluster.dispatcher().drain();
    return spent / ROUNDS;
  }
}
