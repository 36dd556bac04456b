package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ReservationDefinition;
import org.apache.hadoop.yarn.api.records.ReservationId;
import org.apache.hadoop.yarn.api.records.ReservationRequest;
import org.apache.hadoop.yarn.api.records.ReservationRequestInterpreter;
import org.apache.hadoop.yarn.api.records.ReservationRequests;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.Plan;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.ReservationSystem;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.exceptions.PlanningException;

/** Admissions and plan steps in a reservable queue whose reservations are in force throughout. */
final class PlanTrial extends Trial {
  private static final String QUEUE = "root.q1";
  private static final int NODES = 400;
  private static final int SLOTS = 32;
  private static final int USERS = 50;
  private static final int CALLS = 4;
  private static final int CHANGES = 32;
  private static final long MINUTE = 60_000;

  /** In a larger plan a step varies by more than the starts, or the ends, add to it. */
  private static final int MOST_WITH_STARTS = 1000;
  private static final int MOST_WITH_ENDS = 250;

  private final ReservationSystem system;
  private final Plan plan;
  private final int reservations;
  private final boolean staggered;
  private final String shape;
  private final long start = System.currentTimeMillis() / MINUTE * MINUTE;

  /** The reservations end together, so the plan's load changes at two times only. */
  static Trial byReservations(int reservations) throws Exception {
    return new PlanTrial(reservations, false);
  }

  /** Each reservation ends at a time of its own. */
  static Trial byBreakpoints(int reservations) throws Exception {
    return new PlanTrial(reservations, true);
  }

  private PlanTrial(int reservations, boolean staggered) throws Exception {
    super(Settings.tree(2).reservable(QUEUE));
    this.reservations = reservations;
    this.staggered = staggered;
    shape = reservations + " reservations";
    cluster.join(NODES, SLOTS);
    system = cluster.context().getReservationSystem();
    plan = system.getPlan(QUEUE);
    step(); // tells the plan its capacity
    for (int i = 0; i < reservations; i++) {
      long duration = 60 * MINUTE + (staggered ? i * plan.getStep() : 0);
      admit(i, duration, duration);
    }
    step();
    expect("queues in the plan", reservations + 1, queuesInPlan());
  }

  @Override
  void batch(Readings readings) throws Exception {
    List<ReservationId> admitted = new ArrayList<>();
    double admitting = CpuClock.time(() -> admitted.addAll(admitAll(CALLS, 120 * MINUTE)));
    delete(admitted);
    readings.add(staggered ? "reserve by breakpoints" : "reserve by reservations", shape, reservations, admitting / CALLS);
    if (staggered) {
      return;
    }
    double steady = CpuClock.time(this::step);
    readings.add("plan-step by reservations", shape, reservations, steady);
    if (reservations > MOST_WITH_STARTS) {
      return;
    }

    List<ReservationId> passing = admitAll(CHANGES, 90 * MINUTE);
    double starting = CpuClock.time(this::step);
    expect("queues in the plan", reservations + 1 + CHANGES, queuesInPlan());
    readings.add("plan-step for each start", shape, 0, (starting - CpuClock.time(this::step)) / CHANGES);
    delete(passing);
    double ending = CpuClock.time(this::step);
    if (reservations <= MOST_WITH_ENDS) {
      readings.add("plan-step for each end", shape, 0, (ending - steady) / CHANGES);
    }
    expect("queues in the plan", reservations + 1, queuesInPlan());
  }

  private List<ReservationId> admitAll(int count, long window) throws PlanningException {
    List<ReservationId> admitted = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      admitted.add(admit(i, 90 * MINUTE, window));
    }
    return admitted;
  }

  private void delete(List<ReservationId> ids) throws PlanningException {
    for (ReservationId id : ids) {
      plan.deleteReservation(id);
    }
  }

  private int queuesInPlan() {
    return scheduler.getQueue(QUEUE).getChildQueues().size();
  }

  private ReservationId admit(int number, long duration, long window) throws PlanningException {
    ReservationRequest stage = ReservationRequest.newInstance(Node.slots(1), 1, 1, duration);
    ReservationRequests stages = ReservationRequests.newInstance(List.of(stage), ReservationRequestInterpreter.R_ALL);
    ReservationDefinition definition = ReservationDefinition.newInstance(start, start + window, stages, "probe");
    ReservationId id = system.getNewReservationId();
    if (!plan.getReservationAgent().createReservation(id, "user" + number % USERS, plan, definition)) {
      throw new IllegalStateException("a reservation was refused");
    }
    return id;
  }

  private void step() {
    system.synchronizePlan(QUEUE, true);
  }
}
