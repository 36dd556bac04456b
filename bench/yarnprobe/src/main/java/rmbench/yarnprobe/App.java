package rmbench.yarnprobe;

import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/** A made-up application master. It calls the scheduler as Hadoop's RPC handler would. */
final class App {
  static final Priority MASTER_PRIORITY = Priority.newInstance(0);
  static final Priority TASK_PRIORITY = Priority.newInstance(20);

  private final CapacityScheduler scheduler;
  private final RMAppAttempt attempt;

  App(CapacityScheduler scheduler, RMAppAttempt attempt) {
    this.scheduler = scheduler;
    this.attempt = attempt;
  }

  /** Containers on any node. It replaces an earlier request of the same id. */
  static ResourceRequest request(long id, int containers) {
    return request(id, containers, Node.slots(1), TASK_PRIORITY);
  }

  static ResourceRequest request(long id, int containers, Resource size, Priority priority) {
    ResourceRequest request = ResourceRequest.newInstance(priority, ResourceRequest.ANY, size, containers);
    request.setAllocationRequestId(id);
    return request;
  }

  ApplicationAttemptId id() {
    return attempt.getAppAttemptId();
  }

  /** Returns the containers granted since the last call. */
  List<Container> allocate(List<ResourceRequest> requests) {
    long began = Ledger.begin();
    List<Container> granted = scheduler.allocate(id(), requests, null, List.of(), null, null, new ContainerUpdates()).getContainers();
    if (requests.isEmpty()) {
      Ledger.end(began, "collect", granted.size());
    } else {
      Ledger.end(began, "ask", requests.size());
    }
    return granted;
  }

  void release(List<ContainerId> containers) {
    scheduler.allocate(id(), List.of(), null, containers, null, null, new ContainerUpdates());
  }

  /** One poll: adds the new containers to granted, and returns how many have ended. */
  int collect(List<Container> granted) {
    granted.addAll(allocate(List.of()));
    return pullEnded().size();
  }

  List<ContainerStatus> pullEnded() {
    long began = Ledger.begin();
    List<ContainerStatus> ended = attempt.pullJustFinishedContainers();
    Ledger.end(began, "collect of ended containers", ended.size());
    return ended;
  }
}
