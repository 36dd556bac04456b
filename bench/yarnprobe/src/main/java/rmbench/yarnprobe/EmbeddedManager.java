package rmbench.yarnprobe;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;

/** A ResourceManager that is never started, so nothing listens and nothing runs unless the probe calls it. */
final class EmbeddedManager extends ResourceManager {
  private final ManualDispatcher dispatcher = new ManualDispatcher();
  private final CapacityScheduler capacityScheduler;
  private volatile EventHandler<SchedulerEvent> schedulerEvents;

  EmbeddedManager(CapacityScheduler scheduler, Configuration settings) {
    capacityScheduler = scheduler;
    schedulerEvents = scheduler::handle;
    scheduler.setConf(settings);
    // Metrics are static, and the probe makes many managers.
    DefaultMetricsSystem.setMiniClusterMode(true);
    QueueMetrics.clearQueueMetrics();
    init(settings);

    // Submissions wait for the store, and tokens need keys.
    rmContext.getStateStore().start();
    rmContext.getContainerTokenSecretManager().rollMasterKey();
    rmContext.getNMTokenSecretManager().rollMasterKey();
    rmContext.getAMRMTokenSecretManager().start();
  }

  ManualDispatcher dispatcher() {
    return dispatcher;
  }

  void sendSchedulerEventsTo(EventHandler<SchedulerEvent> queue) {
    schedulerEvents = queue;
  }

  @Override
  protected Dispatcher createDispatcher() {
    return dispatcher;
  }

  @Override
  protected ResourceScheduler createScheduler() {
    return capacityScheduler;
  }

  /** At first the scheduler's events skip their second queue, and are handled by the thread that drains the first. */
  @Override
  protected EventHandler<SchedulerEvent> createSchedulerEventDispatcher() {
    return event -> schedulerEvents.handle(event);
  }

  @Override
  protected void serviceStop() throws Exception {
    rmContext.getStateStore().stop();
    super.serviceStop();
    DefaultMetricsSystem.shutdown();
  }
}
