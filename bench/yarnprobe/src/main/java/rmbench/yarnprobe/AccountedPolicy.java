package rmbench.yarnprobe;

import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.TempQueuePerPartition;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.util.Clock;

/** Hadoop's preemption policy, with its rounds in the {@link Ledger}. A round first copies the queues, under root's read lock. */
final class AccountedPolicy extends ProportionalCapacityPreemptionPolicy {
  private long began;
  private boolean copying;

  AccountedPolicy(RMContext context, CapacityScheduler scheduler, Clock clock) {
    super(context, scheduler, clock);
  }

  @Override
  public synchronized void editSchedule() {
    began = Ledger.begin();
    copying = true;
    super.editSchedule();
    Ledger.end(began, "scan after the copy");
  }

  /** The first call of a round comes straight after the copy. */
  @Override
  public TempQueuePerPartition getQueueByPartition(String queue, String partition) {
    if (copying) {
      copying = false;
      Ledger.end(began, "scan under root's lock");
    }
    return super.getQueueByPartition(queue, partition);
  }
}
