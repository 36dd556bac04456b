package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.records.ResourceRequest;

/** Applications that come, ask, withdraw and go, beside others that stay. */
final class ApplicationTrial extends Trial {
  private static final int VISITORS = 64;
  private static final int[] REQUESTS = {1, 4, 16, 64};

  private final List<String> leaves;
  private final String shape;

  ApplicationTrial(Settings settings, int residentsPerLeaf) throws Exception {
    super(settings);
    cluster.join(100, 8);
    leaves = settings.leaves();
    shape = settings.queues() + " queues, " + cluster.submit(leaves, residentsPerLeaf).size() + " apps";
  }

  @Override
  void batch(Readings readings) throws Exception {
    List<App> apps = new ArrayList<>();
    double submitting = spentOn(() -> apps.addAll(cluster.submit(leaves, VISITORS / leaves.size()))).handling();
    readings.add("submit", shape, 0, submitting / apps.size());

    timeAllocate(apps, 0, 0); // an application's first call is slower than the rest
    double bare = timeAllocate(apps, 0, 0);
    for (int requests : REQUESTS) {
      readings.add("ask", shape, requests, timeAllocate(apps, requests, 3) - bare);
      readings.add("withdraw", shape, requests, timeAllocate(apps, requests, 0) - bare);
    }

    double finishing = spentOn(() -> {
      for (App app : apps) {
        cluster.finish(app);
      }
    }).handling();
    readings.add("finish", shape, 0, finishing / apps.size());
  }

  private static double timeAllocate(List<App> apps, int requests, int containers) throws Exception {
    // The scheduler keeps and changes the requests, so each application needs its own.
    List<List<ResourceRequest>> calls = apps.stream()
        .map(app -> IntStream.range(0, requests).mapToObj(id -> App.request(id, containers)).toList()).toList();
    return CpuClock.time(() -> {
      for (int i = 0; i < apps.size(); i++) {
        apps.get(i).allocate(calls.get(i));
      }
    }) / apps.size();
  }
}
