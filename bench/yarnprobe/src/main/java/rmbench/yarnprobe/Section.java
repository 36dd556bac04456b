package rmbench.yarnprobe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.Resource;
import org.yaml.snakeyaml.Yaml;

/** A mapping in a scenario file. rmbench checks such a file fully, so this only refuses what the probe cannot play. */
final class Section {
  private static final Pattern TIME = Pattern.compile("([0-9.]+)(ms|us|s|m|h)");
  private static final Pattern MEMORY = Pattern.compile("([0-9.]+) *([mgt])i?b?");
  private static final Map<String, Double> NANOS = Map.of("us", 1e3, "ms", 1e6, "s", 1e9, "m", 60e9, "h", 3600e9);

  private final Map<?, ?> entries;

  private Section(Object value) {
    entries = value == null ? Map.of() : (Map<?, ?>) value;
  }

  static Section read(Path file) throws IOException {
    return new Section(new Yaml().load(Files.readString(file)));
  }

  Section allow(String... keys) {
    for (Object key : entries.keySet()) {
      if (!List.of(keys).contains(key)) {
        throw new IllegalArgumentException("the probe cannot play a scenario with the key " + key);
      }
    }
    return this;
  }

  Section without(String key) {
    Map<?, ?> rest = new LinkedHashMap<>(entries);
    rest.remove(key);
    return new Section(rest);
  }

  boolean has(String key) {
    return entries.containsKey(key);
  }

  Section section(String key) {
    return new Section(entries.get(key));
  }

  List<Section> sections(String key) {
    return items(key).stream().map(Section::new).toList();
  }

  List<String> texts(String key) {
    return items(key).stream().map(Object::toString).toList();
  }

  /** A key without a fallback is required. */
  String text(String key, String fallback) {
    Object value = has(key) ? entries.get(key) : fallback;
    if (value == null || value instanceof Map || value instanceof List) {
      throw new IllegalArgumentException("the probe needs a single value for the key " + key);
    }
    return value.toString();
  }

  double number(String key, String fallback) {
    return Double.parseDouble(text(key, fallback));
  }

  int count(String key, String fallback) {
    return Integer.parseInt(text(key, fallback));
  }

  boolean flag(String key) {
    return Boolean.parseBoolean(text(key, "false"));
  }

  long nanos(String key, String fallback) {
    String time = text(key, fallback);
    if (!TIME.matcher(time).replaceAll("").isEmpty()) {
      throw new IllegalArgumentException(key + " is not a time: " + time);
    }
    return Math.round(TIME.matcher(time).results()
        .mapToDouble(part -> Double.parseDouble(part.group(1)) * NANOS.get(part.group(2))).sum());
  }

  /** Reads the keys memory and vcores. */
  Resource size() {
    Matcher memory = MEMORY.matcher(text("memory", null).toLowerCase(Locale.ROOT));
    if (!memory.matches()) {
      throw new IllegalArgumentException("memory is not a size: " + text("memory", null));
    }
    double mebibytes = Double.parseDouble(memory.group(1)) * Math.pow(1024, "mgt".indexOf(memory.group(2)));
    return Resource.newInstance(Math.round(mebibytes), count("vcores", "1"));
  }

  private List<?> items(String key) {
    Object value = entries.get(key);
    if (value instanceof List<?> list) {
      return list;
    }
    return value == null ? List.of() : List.of(value);
  }
}
