package rmbench.yarnprobe;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** The line cpu + each * count, in nanoseconds. */
record Line(double cpu, double each) {
  /** A difference of two times can come out near zero, and would then outweigh every other point. */
  private static final double LEAST_TIME = 1000;

  double at(int count) {
    return cpu + each * count;
  }

  /**
   * Least squares with neither term negative. A point weighs the inverse of its time: unweighted, the largest sizes
   * would decide cpu.
   */
  static Line fit(List<Readings.Point> points) {
    double x = mean(points, Readings.Point::count);
    double y = mean(points, Readings.Point::time);
    double xx = mean(points, p -> Math.pow(p.count(), 2));
    double xy = mean(points, p -> p.count() * p.time());
    double each = (xy - x * y) / (xx - x * x);
    if (each < 0) {
      return new Line(Math.max(0, y), 0);
    }
    double cpu = y - each * x;
    return cpu < 0 ? new Line(0, Math.max(0, xy / xx)) : new Line(cpu, each);
  }

  private static double mean(List<Readings.Point> points, ToDoubleFunction<Readings.Point> value) {
    double sum = 0;
    double weights = 0;
    for (Readings.Point point : points) {
      double weight = 1 / Math.max(point.time(), LEAST_TIME);
      sum += weight * value.applyAsDouble(point);
      weights += weight;
    }
    return sum / weights;
  }
}
