package rmbench.yarnprobe;

import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.util.Clock;

/** The load's time in nanoseconds. Until it is started it moves only by hand, however long filling the cluster takes. */
final class LoadClock implements Clock {
  private static final long MINUTE_MILLIS = 60_000;

  private final long zeroMillis = System.currentTimeMillis() / MINUTE_MILLIS * MINUTE_MILLIS;
  private volatile long origin;
  private volatile boolean running;
  private long stoppedAt;

  void set(long time) {
    stoppedAt = time;
  }

  void start() {
    origin = System.nanoTime() - stoppedAt;
    running = true;
  }

  long now() {
    return running ? System.nanoTime() - origin : stoppedAt;
  }

  /** The load's time at a recent time of the system's clock. */
  long at(long millis) {
    return running ? now() - TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() - millis) : stoppedAt;
  }

  /** Sleeps whole milliseconds, so that thousands of heartbeats a second do not cost as many wake-ups. */
  void await(long time) throws InterruptedException {
    for (long left = time - now(); left > 0; left = time - now()) {
      Thread.sleep(TimeUnit.NANOSECONDS.toMillis(left) + 1);
    }
  }

  /** A time of the load as a plan has it. */
  long toMillis(long time) {
    return zeroMillis + TimeUnit.NANOSECONDS.toMillis(time);
  }

  @Override
  public long getTime() {
    return toMillis(now());
  }
}
