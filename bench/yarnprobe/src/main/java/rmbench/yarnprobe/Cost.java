package rmbench.yarnprobe;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One entry of a cost model. Times are in nanoseconds. */
final class Cost {
  private final String operation;
  private final String under;
  private final Map<String, NavigableMap<Integer, Double>> tables = new LinkedHashMap<>();
  private Line line;
  private String scaling = "";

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
    tables.put(count, new TreeMap<>(Map.of(1, Math.max(0, time))));
    return this;
  }

  /** Adds a table of what the points take above a base. A point that is not above it is noise, and is left out. */
  Cost by(String count, List<Readings.Point> points, double base) {
    points.stream().filter(p -> p.count() > 0 && p.time() > base)
        .forEach(p -> tables.computeIfAbsent(count, c -> new TreeMap<>()).put(p.count(), p.time() - base));
    return this;
  }

  /** Multiplies every part by one factor, so that an operation with these counts takes this time. */
  Cost scaledTo(double time, int objects, Map<String, Double> counts) {
    double before = line.at(objects);
    for (Map.Entry<String, Double> count : counts.entrySet()) {
      before += tables.containsKey(count.getKey()) ? read(tables.get(count.getKey()), count.getValue()) : 0;
    }
    double factor = time / before;
    line = new Line(factor * line.cpu(), factor * line.each());
    tables.values().forEach(table -> table.replaceAll((count, old) -> factor * old));
    scaling = String.format(Locale.ROOT, "  # In use it took %s, where the trials give %s.\n", duration(time), duration(before));
    return this;
  }

  /** Follows the power of the count that joins the two nearest points, as rmbench does. */
  private static double read(NavigableMap<Integer, Double> table, double count) {
    if (table.size() == 1 || count <= table.firstKey()) {
      return table.firstEntry().getValue() * count / table.firstKey();
    }
    Map.Entry<Integer, Double> above = table.ceilingEntry((int) Math.ceil(Math.min(count, table.lastKey())));
    Map.Entry<Integer, Double> below = table.lowerEntry(above.getKey());
    double power = Math.log(above.getValue() / below.getValue()) / Math.log((double) above.getKey() / below.getKey());
    return below.getValue() * Math.pow(count / below.getKey(), power);
  }

  String format() {
    List<String> parts = new ArrayList<>(List.of("cpu: " + duration(Math.max(0, line.cpu()))));
    if (line.each() >= 1) {
      parts.add("each: " + duration(line.each()));
    }
    parts.add("under: " + under);
    if (tables.isEmpty()) {
      return scaling + "  " + operation + ": {" + String.join(", ", parts) + "}\n";
    }
    parts.add("by:");
    tables.forEach((count, table) -> parts.add("  " + count + ": " + format(table)));
    return scaling + "  " + operation + ":\n    " + String.join("\n    ", parts) + "\n";
  }

  private static String format(NavigableMap<Integer, Double> table) {
    if (table.lastKey() == 1) {
      return duration(table.get(1));
    }
    return table.entrySet().stream().map(p -> p.getKey() + ": " + duration(p.getValue())).collect(Collectors.joining(", ", "{", "}"));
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
