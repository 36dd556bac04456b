package rmbench.yarnprobe;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The CPU time of each kind of operation while a load runs, on whichever thread. What one operation enters is left out of
 * any that is around it. While the ledger is closed it reads no clock.
 */
final class Ledger {
  /** The calls of one operation. Each has a time in nanoseconds, and a count of what it handled. */
  static final class Entry {
    // Guarded by this.
    private long calls;
    private double counts;
    private double times;
    private double squares;
    private double products;

    private synchronized void add(double count, double time) {
      calls++;
      counts += count;
      times += time;
      squares += count * count;
      products += count * time;
    }

    synchronized long calls() {
      return calls;
    }

    synchronized double total() {
      return times;
    }

    synchronized double mean() {
      return times / calls;
    }

    synchronized double meanCount() {
      return counts / calls;
    }

    /** Least squares, with neither term negative. It goes through the means, so it gives the right total. */
    synchronized Line line() {
      double spread = squares - counts * counts / calls;
      double each = spread > 0 ? (products - counts * times / calls) / spread : 0;
      each = Math.max(0, Math.min(each, times / Math.max(1, counts)));
      return new Line(mean() - each * meanCount(), each);
    }
  }

  private static final long CLOSED = Long.MIN_VALUE;

  /** The time that this thread has entered, and spent on reading the clock. */
  private static final ThreadLocal<long[]> ENTERED = ThreadLocal.withInitial(() -> new long[1]);

  private static volatile Map<String, Entry> entries;

  private Ledger() {}

  static void open() {
    entries = new ConcurrentHashMap<>();
  }

  static Map<String, Entry> close() {
    Map<String, Entry> closed = entries == null ? Map.of() : new TreeMap<>(entries);
    entries = null;
    return closed;
  }

  /** Returns what {@link #end} takes. */
  static long begin() {
    if (entries == null) {
      return CLOSED;
    }
    long[] entered = ENTERED.get();
    entered[0] += CpuClock.READING;
    return CpuClock.now() - entered[0];
  }

  static void end(long began, String operation) {
    end(began, operation, 0);
  }

  static void end(long began, String operation, int count) {
    Map<String, Entry> open = entries;
    if (open == null || began == CLOSED) {
      return;
    }
    long spent = begin() - began;
    ENTERED.get()[0] += spent;
    open.computeIfAbsent(operation, name -> new Entry()).add(count, spent);
  }
}
