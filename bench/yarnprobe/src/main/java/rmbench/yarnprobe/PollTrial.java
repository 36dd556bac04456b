package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.records.Container;

/** Polls that bring no news, by applications with more and more open requests. Each allocate call walks them all. */
final class PollTrial extends Trial {
  private static final int[] REQUESTS = {0, 16, 128, 1024, 4096, 16_384};
  private static final int CALLS = 20;

  private final List<App> apps;

  PollTrial() throws Exception {
    this(Settings.tree(REQUESTS.length));
  }

  private PollTrial(Settings settings) throws Exception {
    super(settings);
    cluster.join(100, 8);
    apps = cluster.submit(settings.leaves(), 1);
    for (int i = 0; i < REQUESTS.length; i++) {
      apps.get(i).allocate(IntStream.range(0, REQUESTS[i]).mapToObj(id -> App.request(id, 1)).toList());
    }
  }

  @Override
  void batch(Readings readings) throws Exception {
    List<Container> granted = new ArrayList<>();
    for (int i = 0; i < REQUESTS.length; i++) {
      App app = apps.get(i);
      double polling = CpuClock.time(() -> {
        for (int call = 0; call < CALLS; call++) {
          app.collect(granted);
        }
      });
      readings.add("collect by requests", "nothing new", REQUESTS[i], polling / CALLS);
    }
    expect("grants", 0, granted.size());
  }
}
