package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatResponse;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeStatusEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.util.Records;

/**
 * The nodes of an open-loop run. It times each heartbeat from when it was due to when the dispatcher, and then the
 * scheduler, takes it up.
 */
final class Heartbeats {
  /** Its status is made once, so that the probe's own work stays small beside Hadoop's. */
  private record Task(ContainerStatus running, long ends) {}

  /** A node's status, with what the dispatcher is to call as it takes it up. */
  static final class Beat extends RMNodeStatusEvent {
    final Runnable taken;

    private Beat(NodeStatus status, Runnable taken) {
      super(status.getNodeId(), status);
      this.taken = taken;
    }
  }

  private final Cluster cluster;
  private final LoadClock clock;
  private final Lateness dispatcher;
  private final Lateness queue;
  private final Map<NodeId, List<Task>> running = new HashMap<>(); // each list is guarded by its own monitor
  private final Map<NodeId, Long> waiting = new ConcurrentHashMap<>();

  Heartbeats(Cluster cluster, LoadClock clock, Lateness dispatcher, Lateness queue) {
    this.cluster = cluster;
    this.clock = clock;
    this.dispatcher = dispatcher;
    this.queue = queue;
    cluster.nodes().forEach(node -> running.put(node.id(), new ArrayList<>()));
  }

  /** Running times are exponential and count from the grant, as in rmbench, so that a file makes the same load. */
  void launch(Container container, long meanRun) {
    RMContainer live = cluster.context().getScheduler().getRMContainer(container.getId()); // null if it was killed
    long granted = live == null ? clock.now() : clock.at(live.getCreationTime());
    long run = (long) (meanRun * ThreadLocalRandom.current().nextExponential());
    List<Task> tasks = running.get(container.getNodeId());
    synchronized (tasks) {
      tasks.add(new Task(status(container.getId(), ContainerState.RUNNING), meanRun == 0 ? Long.MAX_VALUE : granted + run));
    }
  }

  /** Hadoop queues no second heartbeat of a node while the first waits. */
  void send(Node node, long due) {
    if (waiting.putIfAbsent(node.id(), due) != null) {
      queue.skip(due);
    }
    report(node, due);
  }

  /** Does what Hadoop's RPC handler does: takes the orders to stop containers, and posts the node's status. */
  void report(Node node, long now) {
    NodeHeartbeatResponse response = Records.newRecord(NodeHeartbeatResponse.class);
    node.record().setAndUpdateNodeHeartbeatResponse(response);
    List<ContainerStatus> statuses = new ArrayList<>();
    List<Task> tasks = running.get(node.id());
    synchronized (tasks) {
      tasks.removeIf(task -> {
        ContainerId container = task.running().getContainerId();
        boolean ended = task.ends() <= now || response.getContainersToCleanup().contains(container);
        statuses.add(ended ? status(container, ContainerState.COMPLETE) : task.running());
        return ended;
      });
    }
    cluster.dispatcher().post(new Beat(node.status(statuses), () -> dispatcher.begin(now, clock.now())));
  }

  private static ContainerStatus status(ContainerId container, ContainerState state) {
    return ContainerStatus.newInstance(container, state, "", 0);
  }

  /** Runs on the scheduler's event thread. */
  void handle(SchedulerEvent event) {
    long now = clock.now();
    cluster.context().getScheduler().handle(event);
    if (event instanceof NodeUpdateSchedulerEvent update) {
      Long due = waiting.remove(update.getRMNode().getNodeID());
      if (due != null) {
        queue.begin(due, now);
      }
    }
  }

  /** Counts those that still wait. */
  void end() {
    waiting.values().stream().sorted().forEach(queue::leave);
  }
}
