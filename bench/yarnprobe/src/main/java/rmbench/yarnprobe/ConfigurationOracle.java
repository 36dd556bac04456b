package rmbench.yarnprobe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * Records what Hadoop's Configuration class reads from some files and from random ones.
 * Arguments: the output file, a count, a seed, and a folder of files to take first.
 */
public final class ConfigurationOracle {
  /** A process cannot set its own environment, so the caller must. */
  private static final Map<String, String> ENVIRONMENT = Map.of("ORACLE_SET", "c", "ORACLE_EMPTY", "", "SECRET", "abc");

  private ConfigurationOracle() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 4 || !System.getenv().entrySet().containsAll(ENVIRONMENT.entrySet())) {
      System.err.println("usage: OUT.yaml COUNT SEED FOLDER, with the environment " + ENVIRONMENT);
      System.exit(2);
    }
    Logging.start();
    List<Map<String, Object>> cases = new ArrayList<>();
    try (Stream<Path> given = Files.list(Path.of(args[3]))) {
      for (Path file : given.sorted().toList()) {
        cases.add(read(Map.of("main.xml", Files.readString(file))));
      }
    }
    Random random = new Random(Long.parseLong(args[2]));
    for (int i = Integer.parseInt(args[1]); i > 0; i--) {
      cases.add(read(randomFiles(random)));
    }
    DumperOptions oneLine = new DumperOptions();
    oneLine.setDefaultFlowStyle(DumperOptions.FlowStyle.FLOW);
    oneLine.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
    oneLine.setSplitLines(false);
    Yaml yaml = new Yaml(oneLine);
    StringBuilder out = new StringBuilder("# Written by ConfigurationOracle with Hadoop " + VersionInfo.getVersion() + "\n");
    out.append("environment: ").append(yaml.dump(new TreeMap<>(ENVIRONMENT))).append("cases:\n");
    cases.forEach(answer -> out.append("- ").append(yaml.dump(answer)));
    Files.writeString(Path.of(args[0]), out);
  }

  private static Map<String, String> randomFiles(Random random) {
    Map<String, String> files = new TreeMap<>();
    files.put("main.xml", new ConfigurationFile(random).write(true));
    if (files.get("main.xml").contains("inc.xml")) {
      files.put("inc.xml", new ConfigurationFile(random).write(false));
    }
    if (random.nextInt(3) == 0) {
      files.put("site.xml", new ConfigurationFile(random).write(false));
    }
    return files;
  }

  /** Loads site.xml, if there is one, and then main.xml. */
  private static Map<String, Object> read(Map<String, String> files) throws IOException {
    Path folder = Files.createTempDirectory("yarnprobe");
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    Configuration configuration = new Configuration(false);
    for (String name : List.of("site.xml", "main.xml")) {
      if (files.containsKey(name)) {
        configuration.addResource(folder.resolve(name).toUri().toURL());
      }
    }
    Map<String, Object> answer = new TreeMap<>(Map.of("files", files));
    try {
      Map<String, String> values = new TreeMap<>();
      configuration.forEach(property -> values.put(property.getKey(), valueOf(configuration, property.getKey())));
      answer.put("values", values);
    } catch (RuntimeException refusal) {
      answer.put("refused", true);
    }
    for (String name : files.keySet()) {
      Files.delete(folder.resolve(name));
    }
    Files.delete(folder);
    return answer;
  }

  /** Hadoop leaves an unknown variable in place, and gives up on a cycle. */
  private static String valueOf(Configuration configuration, String key) {
    try {
      String value = configuration.getTrimmed(key);
      return value.matches(".*\\$\\{[^}]+}.*") ? "unresolved" : value;
    } catch (IllegalStateException cycle) {
      return "unresolved";
    }
  }
}
