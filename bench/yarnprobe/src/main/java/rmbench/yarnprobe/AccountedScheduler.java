package rmbench.yarnprobe;

import java.util.Locale;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ResourceCommitRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;

/** Hadoop's scheduler, with its work entered in the {@link Ledger} under the names of rmbench's operations. */
final class AccountedScheduler extends CapacityScheduler {
  // Of the heartbeat under way. One thread handles them all.
  private long searchBegan;
  private int grants;

  @Override
  public void handle(SchedulerEvent event) {
    long began = Ledger.begin();
    super.handle(event);
    Ledger.end(began, event.getType() == SchedulerEventType.NODE_UPDATE ? "heartbeat"
        : event.getType().name().toLowerCase(Locale.ROOT));
  }

  /** This is the last of a heartbeat's bookkeeping. Its searches follow. */
  @Override
  protected void updateNodeResourceUtilization(RMNode node, SchedulerNode known) {
    super.updateNodeResourceUtilization(node, known);
    grants = 0;
    searchBegan = Ledger.begin();
  }

  /** The searches go on until the node is full or one fails. A full node makes none, so that time stays with the heartbeat. */
  @Override
  protected void nodeUpdate(RMNode node) {
    super.nodeUpdate(node);
    if (getNode(node.getNodeID()).getUnallocatedResource().getMemorySize() > 0) {
      Ledger.end(searchBegan, grants == 0 ? "search that fails" : "searches that leave room", grants);
    } else if (grants > 0) {
      Ledger.end(searchBegan, "searches that fill a node", grants);
    }
  }

  @Override
  @SuppressWarnings("rawtypes") // as Hadoop declares it
  public boolean tryCommit(Resource cluster, ResourceCommitRequest request, boolean updatePending) {
    long began = Ledger.begin();
    boolean committed = super.tryCommit(cluster, request, updatePending);
    Ledger.end(began, "grant");
    grants++;
    return committed;
  }

  @Override
  protected void containerLaunchedOnNode(ContainerId container, SchedulerNode node) {
    long began = Ledger.begin();
    super.containerLaunchedOnNode(container, node);
    Ledger.end(began, "launch");
  }

  /** A container that ends in any other way counts with what ended it. */
  @Override
  public void completedContainer(RMContainer container, ContainerStatus status, RMContainerEventType event) {
    long began = Ledger.begin();
    super.completedContainer(container, status, event);
    if (event == RMContainerEventType.FINISHED) {
      Ledger.end(began, "complete");
    }
  }
}
