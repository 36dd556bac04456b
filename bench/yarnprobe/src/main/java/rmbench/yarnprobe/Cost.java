package rmbench.yarnprobe;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** One entry of a cost model. Times are in nanoseconds. */
final class Cost {
  private final String operation;
  private final String under;
  private final Line line;
  private final List<String> counts = new ArrayList<>();

  Cost(String operation, String under, Line line) {
    this.operation = operation;
    this.under = under;
    this.line = line;
  }

  Cost(String operation, String under, double cpu) {
    this(operation, under, new Line(cpu, 0));
  }

  /** Adds a time for each one of a count. */
  Cost per(String count, double time) {
    counts.add(count + ": " + duration(Math.max(0, time)));
    return this;
  }

  /** Adds a table of what the points take above a base. A point that is not above it is noise, and is left out. */
  Cost by(String count, List<Readings.Point> points, double base) {
    List<String> table = points.stream().filter(p -> p.count() > 0 && p.time() > base)
        .map(p -> p.count() + ": " + duration(p.time() - base)).toList();
    if (!table.isEmpty()) {
      counts.add(count + ": {" + String.join(", ", table) + "}");
    }
    return this;
  }

  String format() {
    List<String> parts = new ArrayList<>(List.of("cpu: " + duration(Math.max(0, line.cpu()))));
    if (line.each() >= 1) {
      parts.add("each: " + duration(line.each()));
    }
    parts.add("under: " + under);
    if (counts.isEmpty()) {
      return "  " + operation + ": {" + String.join(", ", parts) + "}\n";
    }
    parts.add("by:\n      " + String.join("\n      ", counts));
    return "  " + operation + ":\n    " + String.join("\n    ", parts) + "\n";
  }

  /** A Go duration, to three figures. */
  static String duration(double nanos) {
    BigDecimal rounded = new BigDecimal(Math.round(nanos), new MathContext(3));
    if (nanos < 1e3) {
      return rounded.toPlainString() + "ns";
    }
    return nanos < 1e6 ? rounded.movePointLeft(3).stripTrailingZeros().toPlainString() + "us"
        : rounded.movePointLeft(6).stripTrailingZeros().toPlainString() + "ms";
  }
}
