package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;

/** Hadoop's configuration, as far as the probe departs from the defaults. */
final class Settings {
  private static final String PREFIX = "yarn.scheduler.capacity.";

  private final Configuration values = new YarnConfiguration();
  private final List<String> leaves = new ArrayList<>();
  private int queues = 1;

  private Settings() {
    // Literal addresses, so that no name is looked up. Nothing is bound to them.
    values.set(YarnConfiguration.RM_HOSTNAME, "127.0.0.1");
    values.set(YarnConfiguration.PROXY_ADDRESS, "127.0.0.1:9099");
    values.setBoolean(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, true);
    set("schedule-asynchronously.enable", "false");
    // As in rmbench, memory and vcores both count, and a heartbeat may fill its node.
    set("resource-calculator", DominantResourceCalculator.class.getName());
    set("per-node-heartbeat.maximum-offswitch-assignments", "100");
    // The limits are still computed, but hold no application back.
    set("maximum-applications", "1000000");
    set("maximum-am-resource-percent", "1000");
    set("user-limit-factor", "1000");
  }

  /** Has no queues yet. */
  static Settings empty() {
    return new Settings();
  }

  /** Equal queues: root has fanOut[0] children, each of those has fanOut[1], and so on. */
  static Settings tree(int... fanOut) {
    Settings settings = new Settings();
    settings.grow("root", fanOut, 0);
    return settings;
  }

  /** Sets a key of the capacity scheduler. */
  Settings set(String key, String value) {
    values.set(PREFIX + key, value);
    return this;
  }

  Settings reservable(String leaf) {
    values.setBoolean(YarnConfiguration.RM_RESERVATION_SYSTEM_ENABLE, true);
    return set(leaf + ".reservable", "true");
  }

  void largestContainer(Resource size) {
    values.setLong(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_MB, size.getMemorySize());
    values.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, size.getVirtualCores());
  }

  Configuration values() {
    return values;
  }

  List<String> leaves() {
    return leaves;
  }

  /** Counts root too. */
  int queues() {
    return queues;
  }

  private void grow(String path, int[] fanOut, int depth) {
    if (depth == fanOut.length) {
      leaves.add(path);
      return;
    }
    List<String> children = new ArrayList<>();
    for (int i = 0; i < fanOut[depth]; i++) {
      String child = "q" + queues++;
      children.add(child);
      set(path + "." + child + ".capacity", Double.toString(100.0 / fanOut[depth]));
      grow(path + "." + child, fanOut, depth + 1);
    }
    set(path + ".queues", String.join(",", children));
  }
}
