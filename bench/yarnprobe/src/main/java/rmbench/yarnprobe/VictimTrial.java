package rmbench.yarnprobe;

import java.util.List;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerPreemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;

/** The preemption events, sent for every container of a full cluster. */
final class VictimTrial extends Trial {
  private static final int NODES = 32;
  private static final int SLOTS = 8;
  private static final int CONTAINERS = NODES * SLOTS;

  private final boolean lazy;
  private final List<App> apps;
  private final String shape;

  /** Hadoop takes a mark back only under lazy preemption, and kills at once only without it. */
  VictimTrial(Settings settings, boolean lazy) throws Exception {
    super(settings.set("lazy-preemption-enabled", Boolean.toString(lazy)));
    this.lazy = lazy;
    cluster.join(NODES, SLOTS);
    apps = cluster.submit(settings.leaves(), 1);
    shape = settings.queues() + " queues, " + apps.size() + " apps" + (lazy ? ", lazy" : "");
  }

  @Override
  void batch(Readings readings) throws Exception {
    List<RMContainer> victims =
        fill(apps, CONTAINERS).stream().map(container -> scheduler.getRMContainer(container.getId())).toList();
    // A mark is quicker than a reading of the clock, so the event's handler is called directly, in one timed loop.
    double marking = CpuClock.time(() -> victims.forEach(victim ->
        scheduler.markContainerForPreemption(victim.getApplicationAttemptId(), victim))) / victims.size();
    double killing = time(SchedulerEventType.MARK_CONTAINER_FOR_KILLABLE, victims);
    expect("containers left", lazy ? CONTAINERS : 0, scheduler.getRootQueue().getUsedResources().getVirtualCores());
    if (lazy) {
      readings.add("unmark", shape, 0, time(SchedulerEventType.MARK_CONTAINER_FOR_NONKILLABLE, victims));
    } else {
      readings.add("mark", shape, 0, marking);
      readings.add("kill", shape, 0, killing);
    }
    cluster.nodes().forEach(Node::finishAll);
    cluster.heartbeat();
  }

  private double time(SchedulerEventType type, List<RMContainer> victims) throws Exception {
    return spentOn(() -> victims.forEach(victim ->
        cluster.dispatcher().post(new ContainerPreemptEvent(victim.getApplicationAttemptId(), victim, type))))
        .handling() / victims.size();
  }
}
