package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** How well one queue kept up with what was due in a window, by the rules of rmbench's verdict. */
final class Lateness {
  private static final long ON_TIME = TimeUnit.MILLISECONDS.toNanos(10);

  private final long start;
  private final long end;
  private final long maxLag;

  // Guarded by this.
  private final List<Long> lags = new ArrayList<>();
  private long skipped;
  private long began;
  private long caughtUp;
  private long oldestLeft;

  Lateness(long start, long end, long maxLag) {
    this.start = start;
    this.end = end;
    this.maxLag = maxLag;
  }

  synchronized void begin(long due, long now) {
    if (now > end) {
      leave(due);
      return;
    }
    if (now - due <= ON_TIME) {
      caughtUp = now;
    } else if (began < due) {
      caughtUp = Math.max(caughtUp, due); // nothing waited before this came
    }
    began = now;
    if (now >= start) {
      lags.add(now - due);
    }
  }

  /** Counts a lag where there is no queue that could grow. */
  synchronized void count(long due, long now) {
    if (now >= start) {
      lags.add(now - due);
    }
  }

  /** Counts something that was not begun in the window, with the lag that it had at the end. */
  synchronized void leave(long due) {
    if (due >= end) {
      return;
    }
    if (oldestLeft == 0 && began < due) {
      caughtUp = Math.max(caughtUp, due);
    }
    oldestLeft = Math.max(oldestLeft, end - due);
    lags.add(end - due);
  }

  /** Counts a heartbeat that found the last one still waiting, or a tick that passed during a round. */
  synchronized void skip(long due) {
    skipped += start <= due && due < end ? 1 : 0;
  }

  synchronized long p99() {
    return lags.isEmpty() ? 0 : lags.stream().sorted().toList().get((int) (0.99 * lags.size()));
  }

  synchronized double skippedShare() {
    return (double) skipped / Math.max(1, skipped + lags.size());
  }

  synchronized boolean isBehind() {
    boolean growing = oldestLeft > ON_TIME && caughtUp < end - (end - start) / 4;
    return growing || p99() > maxLag || skippedShare() > 0.25;
  }
}
