package rmbench.yarnprobe;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.ReservationId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.event.RMAppAttemptRegistrationEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.event.RMAppAttemptUnregistrationEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeResourceUpdateEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeStartedEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeStatusEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.util.Records;

/**
 * A ResourceManager with its made-up nodes and applications. Unless it says otherwise, a method returns once its
 * events are handled.
 */
final class Cluster implements AutoCloseable {
  private static final String OWNER = "owner";

  private final CapacityScheduler scheduler;
  private final EmbeddedManager manager;
  private final ManualDispatcher dispatcher;
  private final RMContext context;
  private final Map<NodeId, Node> nodes = new LinkedHashMap<>();
  private int joined;
  private final AtomicInteger submitted = new AtomicInteger();

  Cluster(CapacityScheduler scheduler, Settings settings) {
    UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser(OWNER));
    this.scheduler = scheduler;
    manager = new EmbeddedManager(scheduler, settings.values());
    dispatcher = manager.dispatcher();
    context = manager.getRMContext();
  }

  RMContext context() {
    return context;
  }

  ManualDispatcher dispatcher() {
    return dispatcher;
  }

  Collection<Node> nodes() {
    return nodes.values();
  }

  /** From now on Hadoop's own thread delivers the events, and passes the scheduler's to its queue. */
  void startDispatching(EventHandler<SchedulerEvent> schedulerQueue) {
    manager.sendSchedulerEventsTo(schedulerQueue);
    dispatcher.start();
  }

  List<Node> join(int count, int slots) {
    return join(count, Node.slots(slots));
  }

  List<Node> join(int count, Resource size) {
    List<Node> added = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Node node = new Node(context, joined++, size);
      added.add(node);
      nodes.put(node.id(), node);
      context.getRMNodes().put(node.id(), node.record());
      dispatcher.post(new RMNodeStartedEvent(node.id(), null, null, node.report()));
      dispatcher.drain();
    }
    return added;
  }

  void resize(Node node, int slots) {
    dispatcher.post(new RMNodeResourceUpdateEvent(node.id(), ResourceOption.newInstance(Node.slots(slots), -1)));
    dispatcher.drain();
  }

  void remove(Node node) {
    nodes.remove(node.id());
    dispatcher.post(new RMNodeEvent(node.id(), RMNodeEventType.SHUTDOWN));
    dispatcher.drain();
  }

  /** One heartbeat of every node. */
  void heartbeat() {
    for (Node node : nodes.values()) {
      dispatcher.post(new RMNodeStatusEvent(node.id(), node.report()));
      dispatcher.drain();
    }
  }

  /** The nodes will report these containers as running. */
  void launch(List<Container> containers) {
    containers.forEach(container -> nodes.get(container.getNodeId()).launch(container.getId()));
    dispatcher.drain();
  }

  App submit(String queue) throws IOException, YarnException, InterruptedException {
    return submit(queue, OWNER);
  }

  App submit(String queue, String user) throws IOException, YarnException, InterruptedException {
    RMApp submission = startSubmission(queue, user, null);
    dispatcher.drainUntil("an application to start in " + queue, () -> isLaunched(submission));
    App app = register(submission);
    dispatcher.drain();
    return app;
  }

  /** Does not wait. The master is unmanaged: it takes no container, and nothing has to launch it. */
  RMApp startSubmission(String queue, String user, ReservationId reservation) throws IOException, InterruptedException {
    ApplicationId id = ApplicationId.newInstance(ResourceManager.getClusterTimeStamp(), submitted.incrementAndGet());
    ApplicationSubmissionContext submission = Records.newRecord(ApplicationSubmissionContext.class);
    submission.setApplicationId(id);
    submission.setQueue(queue);
    submission.setReservationID(reservation);
    submission.setUnmanagedAM(true);
    submission.setMaxAppAttempts(1);
    submission.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    PrivilegedExceptionAction<?> call =
        () -> manager.getClientRMService().submitApplication(SubmitApplicationRequest.newInstance(submission));
    UserGroupInformation.createRemoteUser(user).doAs(call);
    return context.getRMApps().get(id);
  }

  static boolean isLaunched(RMApp app) {
    RMAppAttempt attempt = app.getCurrentAppAttempt();
    return attempt != null && attempt.getAppAttemptState() == RMAppAttemptState.LAUNCHED;
  }

  /** Does not wait. */
  App register(RMApp app) {
    RMAppAttempt attempt = app.getCurrentAppAttempt();
    dispatcher.post(new RMAppAttemptRegistrationEvent(attempt.getAppAttemptId(), "127.0.0.1", 0, ""));
    return new App(scheduler, attempt);
  }

  List<App> submit(List<String> queues, int perQueue) throws IOException, YarnException, InterruptedException {
    List<App> apps = new ArrayList<>();
    for (String queue : queues) {
      for (int i = 0; i < perQueue; i++) {
        apps.add(submit(queue));
      }
    }
    return apps;
  }

  void finish(App app) throws InterruptedException {
    unregister(app);
    dispatcher.drainUntil("an application to finish",
        () -> !scheduler.getSchedulerApplications().containsKey(app.id().getApplicationId()));
  }

  /** Does not wait. */
  void unregister(App app) {
    dispatcher.post(new RMAppAttemptUnregistrationEvent(app.id(), "", FinalApplicationStatus.SUCCEEDED, ""));
  }

  @Override
  public void close() {
    manager.stop();
  }
}
