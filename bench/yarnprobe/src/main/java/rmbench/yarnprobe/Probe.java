package rmbench.yarnprobe;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The command line. */
public final class Probe {
  private static final int MAX_NODES = 50_000;

  private Probe() {}

  /** Exits by itself, because Maven would wait for ever on the threads that a failure leaves behind. */
  public static void main(String[] args) {
    try {
      Logging.start();
      switch (hasItsArguments(args) ? args[0] : "") {
        case "fit" -> Fit.run(Section.read(Path.of(args[1])), output(args[2]));
        case "saturate" -> Saturate.run(nodes(args[1]));
        case "shares" -> Shares.run(Section.read(Path.of(args[1])));
        case "keep-up" -> new KeepUp(Path.of(args[1]), MAX_NODES)
            .run(Stream.of(args).skip(2).map(Probe::nodes).toList());
        default -> refuse("usage: fit LOAD.yaml FOLDER | saturate NODES | shares SCENARIO.yaml | keep-up SCENARIO.yaml [NODES...]");
      }
      System.exit(0);
    } catch (Exception | Error e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  private static boolean hasItsArguments(String[] args) {
    return args.length >= 2 && (args[0].equals("keep-up") || args.length == (args[0].equals("fit") ? 3 : 2));
  }

  /** Refuses now what could otherwise fail only after minutes of measuring. */
  private static Path output(String text) {
    Path folder = Path.of(text).toAbsolutePath();
    if (!Files.isDirectory(folder)) {
      refuse(folder + " is not a folder");
    }
    return folder;
  }

  private static int nodes(String text) {
    int nodes = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    if (nodes < 1 || nodes > MAX_NODES) {
      refuse("NODES must be from 1 to " + MAX_NODES + ", not " + text);
    }
    return nodes;
  }

  private static void refuse(String reason) {
    System.err.println(reason);
    System.exit(2);
  }
}
