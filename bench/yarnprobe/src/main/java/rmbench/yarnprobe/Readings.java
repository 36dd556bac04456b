package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The times of every batch. A series is one thing that is timed, and a point is one shape of cluster in it. */
final class Readings {
  /** The median over the batches of one shape, in nanoseconds. Count is what the series varies. */
  record Point(String shape, int count, double time, int batches) {}

  private record Key(String shape, int count) {}

  private final Map<String, Map<Key, List<Double>>> times = new TreeMap<>();

  void add(String series, String shape, int count, double time) {
    times.computeIfAbsent(series, s -> new LinkedHashMap<>())
        .computeIfAbsent(new Key(shape, count), k -> new ArrayList<>())
        .add(time);
  }

  Set<String> series() {
    return times.keySet();
  }

  /** The points of a series, by rising count. */
  List<Point> points(String series) {
    List<Point> points = new ArrayList<>();
    times.get(series).forEach((key, batches) ->
        points.add(new Point(key.shape(), key.count(), median(batches), batches.size())));
    points.sort(Comparator.comparingInt(Point::count));
    return points;
  }

  /** What each point of a series takes above another series' point of the same count. */
  List<Point> excess(String series, String over) {
    Map<Integer, Double> base = new TreeMap<>();
    points(over).forEach(p -> base.put(p.count(), p.time()));
    return points(series).stream().map(p -> new Point(p.shape(), p.count(), p.time() - base.get(p.count()), p.batches())).toList();
  }

  /** The time at the lowest count. */
  double first(String series) {
    return points(series).get(0).time();
  }

  double median(String series) {
    return median(points(series).stream().map(Point::time).toList());
  }

  Line line(String series) {
    return Line.fit(points(series));
  }

  static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
