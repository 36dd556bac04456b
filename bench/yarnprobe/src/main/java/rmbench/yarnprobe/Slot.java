package rmbench.yarnprobe;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;

/** A place that one application after another fills. Each keeps its tasks running or asked for, as rmbench's do. */
final class Slot {
  private static final long UNBOOKED = -1;

  private final Scenario.Workload workload;
  private final String queue;
  private final String user;
  private final Bookings bookings;
  private final long period;
  private long booking = UNBOOKED;
  private long starts;
  private long ends;

  // Of the application that is in the slot.
  private RMApp submitted;
  private App app;
  private ContainerId master;
  private long requests;

  Slot(Scenario.Workload workload, int number, long starts, long period) {
    this.workload = workload;
    this.starts = starts;
    this.period = period;
    ends = starts + workload.lifetime();
    queue = workload.leaves().get(number % workload.leaves().size());
    user = "user" + number / workload.leaves().size() % workload.users();
    bookings = null;
  }

  /** Its applications fill a reservation each, from start to end. */
  Slot(Scenario.Reservations settings, Bookings bookings, int number) {
    this.bookings = bookings;
    queue = settings.queue();
    user = bookings.user(number);
    workload = new Scenario.Workload(List.of(queue), 1, 1, settings.containers(), settings.size(), null, 0, 0, 0, false);
    period = settings.active();
    booking = number;
    starts = bookings.start(number);
    ends = bookings.end(number);
  }

  /** Whether its application was submitted and cannot ask yet. Hadoop starts one through several queues of events. */
  boolean isStarting() {
    return submitted != null && app == null;
  }

  /** One turn. It goes by the due time, so that a slow scheduler is offered the same applications as a fast one. */
  void poll(Cluster cluster, long due, Launcher launcher) throws IOException, YarnException, InterruptedException {
    if (app != null && ends <= due) {
      cluster.unregister(app);
      app = null;
      submitted = null;
    }
    if (app != null) {
      collect(launcher);
    } else if (submitted == null) {
      submit(cluster, due);
    }
  }

  /** Asks for everything, if Hadoop has started the application by now. */
  void begin(Cluster cluster) {
    if (submitted.isAppInCompletedStates()) { // its reservation ended first
      submitted = null;
    } else if (Cluster.isLaunched(submitted)) {
      app = cluster.register(submitted);
      master = null;
      ask(workload.master() != null, workload.tasks());
    }
  }

  /** Where granted containers go. A run of zero lasts until the container is stopped. */
  interface Launcher {
    void launch(Container container, long meanRun);
  }

  private void submit(Cluster cluster, long due) throws IOException, YarnException, InterruptedException {
    while (ends <= due) {
      renew();
    }
    if (starts > due) {
      return;
    }
    if (booking == UNBOOKED) {
      submitted = cluster.startSubmission(queue, user, null);
    } else if (bookings.isOpen(booking)) {
      submitted = cluster.startSubmission(queue, user, Bookings.id(booking));
    }
  }

  private void renew() {
    if (booking == UNBOOKED) {
      starts += period;
      ends += period;
    } else {
      booking += period;
      starts = bookings.start(booking);
      ends = bookings.end(booking);
    }
  }

  private void collect(Launcher launcher) {
    for (Container container : app.allocate(List.of())) {
      boolean isMaster = container.getPriority().equals(App.MASTER_PRIORITY);
      master = isMaster ? container.getId() : master;
      launcher.launch(container, isMaster ? 0 : workload.run());
    }
    List<ContainerStatus> ended = app.pullEnded();
    boolean masterEnded = ended.stream().anyMatch(status -> status.getContainerId().equals(master));
    ask(masterEnded, ended.size() - (masterEnded ? 1 : 0));
  }

  private void ask(boolean forMaster, int tasks) {
    List<ResourceRequest> asks = new ArrayList<>();
    if (forMaster) {
      asks.add(App.request(requests++, 1, workload.master(), App.MASTER_PRIORITY));
    }
    if (tasks > 0) {
      asks.add(App.request(requests++, tasks, workload.size(), App.TASK_PRIORITY));
    }
    if (!asks.isEmpty()) {
      app.allocate(asks);
    }
  }
}
