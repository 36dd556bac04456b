package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.records.Container;

/** Takes a cluster's worth of containers from ask to end, one stage in each round of heartbeats. */
final class ContainerTrial extends Trial {
  private static final int CONTAINERS = 1024;
  private static final int SLOTS = 8;
  private static final int CONTAINERS_PER_REQUEST = 4;
  private static final int ASKERS_PER_LEAF = 4;

  private final List<App> askers = new ArrayList<>();
  private final String shape;
  private final String by;
  private final int count;

  /** Root has this many leaves, each with one application. */
  static Trial byQueues(int leaves) throws Exception {
    return new ContainerTrial(Settings.tree(leaves), 1, 1, " by queues", leaves);
  }

  /** A few applications of one leaf ask. They are spread evenly, so a search passes half of the rest on average. */
  static Trial byApplications(int apps) throws Exception {
    return new ContainerTrial(Settings.tree(1), apps, 1, " by applications", apps);
  }

  /** The same, where each application has a user of its own. */
  static Trial byUsers(int users) throws Exception {
    return new ContainerTrial(Settings.tree(1), users, users, " by users", users);
  }

  /** The queues are a chain of this length, root included. */
  static Trial byDepth(int depth) throws Exception {
    return new ContainerTrial(Settings.tree(IntStream.range(1, depth).map(i -> 1).toArray()), 1, 1, " by depth", depth);
  }

  private ContainerTrial(Settings settings, int appsPerLeaf, int users, String by, int count) throws Exception {
    super(settings);
    this.by = by;
    this.count = count;
    cluster.join(CONTAINERS / SLOTS, SLOTS);
    int asking = Math.min(appsPerLeaf, ASKERS_PER_LEAF);
    for (String leaf : settings.leaves()) {
      List<App> apps = new ArrayList<>();
      for (int i = 0; i < appsPerLeaf; i++) {
        apps.add(cluster.submit(leaf, "user" + i % users));
      }
      for (int i = 0; i < asking; i++) {
        askers.add(apps.get((2 * i + 1) * appsPerLeaf / (2 * asking)));
      }
    }
    shape = settings.queues() + " queues, " + settings.leaves().size() * appsPerLeaf + " apps";
  }

  @Override
  void batch(Readings readings) throws Exception {
    int perApp = CONTAINERS / askers.size();
    ask(perApp);
    TimedScheduler.Spent filling = spentOn(cluster::heartbeat);
    expect("grants", CONTAINERS, filling.commits());

    List<Container> granted = new ArrayList<>();
    collect(granted);
    expect("containers collected", CONTAINERS, granted.size());
    cluster.launch(granted);
    double launching = timeHeartbeat();
    double full = timeHeartbeat();

    cluster.nodes().forEach(Node::finishAll);
    double completing = timeHeartbeat();
    double empty = timeHeartbeat();
    expect("containers ended", CONTAINERS, collect(granted));

    // A full node makes no search, so its heartbeat is the bare one. The others are differences from it.
    readings.add("heartbeat", shape, 0, full);
    readings.add("search without demand", shape, 0, empty - full);
    readings.add("search" + by, shape, count, filling.handling() / CONTAINERS - full / SLOTS);
    readings.add("grant" + by, shape, count, filling.committing() / CONTAINERS);
    readings.add("complete" + by, shape, count, (completing - empty) / SLOTS);
    readings.add("launch", shape, 0, (launching - full) / SLOTS);
  }

  private void ask(int containers) {
    int perRequest = Math.min(containers, CONTAINERS_PER_REQUEST);
    for (App app : askers) {
      app.allocate(IntStream.range(0, containers / perRequest).mapToObj(id -> App.request(id, perRequest)).toList());
    }
  }

  private int collect(List<Container> granted) {
    int ended = 0;
    for (App app : askers) {
      ended += app.collect(granted);
    }
    return ended;
  }
}
