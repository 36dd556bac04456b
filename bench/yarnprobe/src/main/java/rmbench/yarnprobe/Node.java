package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.net.NodeBase;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeImpl;

/** A made-up node manager, which reports to Hadoop's own record of a node. */
final class Node {
  private static final int PORT = 8041;
  private static final int NODES_PER_RACK = 40;

  private final RMNodeImpl record;
  private final List<ContainerStatus> containers = new ArrayList<>();

  Node(RMContext context, int number, Resource size) {
    // Making a container's token resolves its host. A literal address needs no name server.
    String host = "127.1." + number / 256 + "." + number % 256;
    NodeBase place = new NodeBase(host, "/rack" + number / NODES_PER_RACK);
    NodeId id = NodeId.newInstance(host, PORT);
    record = new RMNodeImpl(id, context, host, PORT, PORT + 1, place, size, "probe");
  }

  /** Every container takes one slot. */
  static Resource slots(int count) {
    return Resource.newInstance(1024L * count, count);
  }

  RMNodeImpl record() {
    return record;
  }

  NodeId id() {
    return record.getNodeID();
  }

  void launch(ContainerId container) {
    containers.add(ContainerStatus.newInstance(container, ContainerState.RUNNING, "", 0));
  }

  void finishAll() {
    containers.replaceAll(c -> ContainerStatus.newInstance(c.getContainerId(), ContainerState.COMPLETE, "", 0));
  }

  /** The next heartbeat's content. A finished container is reported once. */
  NodeStatus report() {
    List<ContainerStatus> reported = List.copyOf(containers);
    containers.removeIf(c -> c.getState() == ContainerState.COMPLETE);
    return status(reported);
  }

  NodeStatus status(List<ContainerStatus> reported) {
    NodeHealthStatus health = NodeHealthStatus.newInstance(true, "", 0);
    return NodeStatus.newInstance(id(), 0, reported, List.of(), health, null, null, List.of());
  }
}
