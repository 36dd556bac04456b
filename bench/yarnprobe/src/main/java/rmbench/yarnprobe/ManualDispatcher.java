package rmbench.yarnprobe;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.Event;

/** The central dispatcher. Until its thread is started, events wait for the probe to deliver them. */
final class ManualDispatcher extends AsyncDispatcher {
  private static final long PATIENCE_SECONDS = 10;

  // Hadoop declares its queue of the raw type.
  @SuppressWarnings("rawtypes")
  private final BlockingQueue<Event> waiting;

  ManualDispatcher() {
    this(new LinkedBlockingQueue<>());
  }

  @SuppressWarnings("rawtypes")
  private ManualDispatcher(BlockingQueue<Event> waiting) {
    super(waiting);
    this.waiting = waiting;
  }

  void post(Event<?> event) {
    getEventHandler().handle(event);
  }

  /** Delivers the waiting events, and those that they cause. */
  void drain() {
    for (Event<?> event = waiting.poll(); event != null; event = waiting.poll()) {
      deliver(event);
    }
  }

  /** Also waits for events, since the state store answers from a thread of its own. */
  void drainUntil(String what, BooleanSupplier done) throws InterruptedException {
    for (drain(); !done.getAsBoolean(); drain()) {
      Event<?> event = waiting.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
      if (event == null) {
        throw new IllegalStateException("gave up waiting for " + what);
      }
      deliver(event);
    }
  }

  /** Does what the dispatcher's own thread would, for a while. */
  void deliverUntil(BooleanSupplier done) throws InterruptedException {
    while (!done.getAsBoolean()) {
      Event<?> event = waiting.poll(10, TimeUnit.MILLISECONDS);
      if (event != null) {
        deliver(event);
      }
    }
  }

  /** Lets the dispatcher's own thread reach every heartbeat, so that those still waiting at the end are counted. */
  void awaitBacklog() throws InterruptedException {
    while (waiting.stream().anyMatch(Heartbeats.Beat.class::isInstance)) {
      Thread.sleep(10);
    }
  }

  /** Runs on the dispatcher's own thread. */
  @Override
  @SuppressWarnings("rawtypes")
  protected void dispatch(Event event) {
    long began = Ledger.begin();
    if (event instanceof Heartbeats.Beat beat) {
      beat.taken.run();
      super.dispatch(event);
      Ledger.end(began, "dispatch of a status", beat.getContainers().size());
    } else {
      super.dispatch(event);
      Ledger.end(began, "dispatch of " + subject(event.getType().name()));
    }
  }

  private static String subject(String type) {
    return switch (type) {
      case "NODE_UPDATE" -> "an update";
      case "CONTAINER_ALLOCATED", "CONTAINER_FINISHED", "APP_RUNNING_ON_NODE", "FINISHED_CONTAINERS_PULLED_BY_AM",
          "CLEANUP_CONTAINER", "CLEANUP_APP" -> "a container's event";
      default -> type.startsWith("MARK_") ? "a preemption event" : "an application's event";
    };
  }

  /** Unlike dispatch, which only logs, this lets a handler's failure end the probe. */
  @SuppressWarnings("unchecked")
  private void deliver(Event<?> event) {
    eventDispatchers.get(event.getType().getDeclaringClass()).handle(event);
  }
}
