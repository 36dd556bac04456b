package rmbench.yarnprobe;

import java.util.List;
import org.apache.hadoop.yarn.api.records.ReservationDefinition;
import org.apache.hadoop.yarn.api.records.ReservationId;
import org.apache.hadoop.yarn.api.records.ReservationRequest;
import org.apache.hadoop.yarn.api.records.ReservationRequestInterpreter;
import org.apache.hadoop.yarn.api.records.ReservationRequests;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.CapacitySchedulerPlanFollower;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.Plan;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.PlanFollower;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.ReservationSystem;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.exceptions.PlanningException;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceLimits;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/** A scenario's reservations, numbered as rmbench numbers them: number n + active starts as number n ends. */
final class Bookings {
  private final Scenario.Reservations settings;
  private final CapacityScheduler scheduler;
  private final ReservationSystem system;
  private final Plan plan;
  private final LoadClock clock;
  private final PlanFollower follower = new CapacitySchedulerPlanFollower();

  Bookings(Scenario.Reservations settings, Cluster cluster, LoadClock clock) {
    this.settings = settings;
    this.clock = clock;
    scheduler = (CapacityScheduler) cluster.context().getScheduler();
    system = cluster.context().getReservationSystem();
    plan = system.getPlan(settings.queue());
    follower.init(clock, scheduler, List.of(plan));
  }

  static ReservationId id(long number) {
    return ReservationId.newInstance(ResourceManager.getClusterTimeStamp(), number);
  }

  String user(long number) {
    return "user" + number % settings.active() % settings.users();
  }

  long start(long number) {
    return number < settings.active() ? 0 : end(number - settings.active());
  }

  long end(long number) {
    return (nominalEnd(number) + settings.step() - 1) / settings.step() * settings.step();
  }

  /** Each is booked a quarter of its length ahead. */
  long due(long number) {
    return number < settings.active() ? 0 : nominalEnd(number - settings.active()) - settings.duration() / 4;
  }

  void book(long number) throws PlanningException {
    long start = clock.toMillis(start(number));
    long end = clock.toMillis(end(number));
    ReservationRequest stage = ReservationRequest.newInstance(settings.size(), settings.containers(), 1, end - start);
    ReservationRequests stages = ReservationRequests.newInstance(List.of(stage), ReservationRequestInterpreter.R_ALL);
    ReservationDefinition definition = ReservationDefinition.newInstance(start, end, stages, "probe");
    long began = Ledger.begin();
    if (!plan.getReservationAgent().createReservation(id(number), user(number), plan, definition)) {
      throw new IllegalStateException("a reservation was refused");
    }
    Ledger.end(began, "reserve", settings.active());
    system.setQueueForReservation(id(number), settings.queue());
  }

  void step() {
    long began = Ledger.begin();
    follower.run();
    Ledger.end(began, "plan-step", settings.active());
    // Hadoop 3.5.0 works out a new reservation queue's limits only when the cluster next changes size.
    // Until then its maximum is nothing, so on a steady cluster it would never run a container.
    Resource total = scheduler.getClusterResource();
    for (CSQueue queue : scheduler.getQueue(settings.queue()).getChildQueues()) {
      if (!hasLimits(queue)) {
        queue.updateClusterResource(total, new ResourceLimits(total));
      }
    }
  }

  /** Whether an application may be submitted to a reservation. Hadoop rejects one that comes before its queue. */
  boolean isOpen(long number) {
    CSQueue queue = scheduler.getQueue(id(number).toString());
    return queue != null && hasLimits(queue);
  }

  private static boolean hasLimits(CSQueue queue) {
    return queue.getEffectiveMaxCapacity("").getMemorySize() > 0;
  }

  private long nominalEnd(long number) {
    return (long) ((double) settings.duration() * (number + 1) / settings.active());
  }
}
