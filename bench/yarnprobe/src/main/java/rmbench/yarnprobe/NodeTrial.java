package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;

/** Empty nodes that join, grow and leave. Each change makes the scheduler go over every queue and application. */
final class NodeTrial extends Trial {
  private static final int VISITORS = 4;

  private final String shape;
  private final String by;
  private final int count;

  static Trial byQueues(int leaves) throws Exception {
    return new NodeTrial(Settings.tree(leaves), 0, " by queues", leaves + 1);
  }

  static Trial byApplications(int apps) throws Exception {
    return new NodeTrial(Settings.tree(1), apps, " by applications", apps);
  }

  private NodeTrial(Settings settings, int appsPerLeaf, String by, int count) throws Exception {
    super(settings);
    this.by = by;
    this.count = count;
    cluster.join(100, 8);
    shape = settings.queues() + " queues, " + cluster.submit(settings.leaves(), appsPerLeaf).size() + " apps";
  }

  @Override
  void batch(Readings readings) throws Exception {
    int before = scheduler.getNumClusterNodes();
    List<Node> nodes = new ArrayList<>();
    readings.add("join" + by, shape, count, perNode(() -> nodes.addAll(cluster.join(VISITORS, 8))));
    expect("nodes", before + VISITORS, scheduler.getNumClusterNodes());
    readings.add("resize" + by, shape, count, perNode(() -> nodes.forEach(node -> cluster.resize(node, 12))));
    expect("vcores", 8L * before + 12L * VISITORS, scheduler.getClusterResource().getVirtualCores());
    readings.add("remove" + by, shape, count, perNode(() -> nodes.forEach(cluster::remove)));
    expect("nodes", before, scheduler.getNumClusterNodes());
  }

  private double perNode(CpuClock.Work work) throws Exception {
    return spentOn(work).handling() / VISITORS;
  }
}
