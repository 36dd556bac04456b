package rmbench.yarnprobe;

import java.util.List;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;

/** An application that fills a cluster, and gives its running containers back a few at a time. */
final class ReleaseTrial extends Trial {
  private static final int NODES = 32;
  private static final int SLOTS = 8;
  private static final int CONTAINERS = NODES * SLOTS;
  private static final int[] PER_CALL = {1, 4, 16, 64};

  private final App app;

  ReleaseTrial() throws Exception {
    super(Settings.tree(1));
    cluster.join(NODES, SLOTS);
    app = cluster.submit("root.q1");
  }

  @Override
  void batch(Readings readings) throws Exception {
    for (int perCall : PER_CALL) {
      List<ContainerId> running = fill(List.of(app), CONTAINERS).stream().map(Container::getId).toList();
      int calls = CONTAINERS / perCall;
      double bare = timeCalls(calls, List.of());
      double releasing = timeCalls(calls, running);
      expect("containers left", 0, scheduler.getRootQueue().getUsedResources().getVirtualCores());
      readings.add("release", "2 queues, 1 apps", perCall, (releasing - bare) / calls);
      cluster.nodes().forEach(Node::finishAll);
      cluster.heartbeat();
    }
  }

  private double timeCalls(int calls, List<ContainerId> containers) throws Exception {
    int perCall = containers.size() / calls;
    return CpuClock.time(() -> {
      for (int i = 0; i < calls; i++) {
        app.release(containers.subList(i * perCall, (i + 1) * perCall));
      }
    });
  }
}
