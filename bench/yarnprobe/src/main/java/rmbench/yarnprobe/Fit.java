package rmbench.yarnprobe;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs the trials in turn, over and over, so that the JIT sees them all and a noisy spell touches them alike. */
final class Fit {
  /** For the warm-up and the measurement, which take half each. */
  private static final int SECONDS = Integer.getInteger("probe.seconds", 100);

  /** Turns are long, so that most of a trial's batches find the caches warm. */
  private static final int ROUNDS = 6;
  private static final int LEAST_BATCHES = 12;

  private interface Sized {
    Trial of(int size) throws Exception;
  }

  private Fit() {}

  static void run(Section load, Path out) throws Exception {
    System.err.println("timing a scheduler in use");
    InUse inUse = InUse.measure(load);
    List<Trial> trials = new ArrayList<>();
    try {
      System.err.println("building the clusters");
      addTrials(trials);
      System.err.println("warming up");
      repeat(trials, 1);
      System.err.println("measuring");
      Readings readings = repeat(trials, LEAST_BATCHES);
      ModelFile model = new ModelFile(readings, inUse, Platform.describe() + "; CPU times of a scheduler in use");
      Files.writeString(out.resolve("yarn.yaml"), model.operations());
      Files.writeString(out.resolve("yarn-jvm.yaml"), model.withCollector());
      System.err.println("wrote yarn.yaml and yarn-jvm.yaml in " + out);
    } finally {
      trials.forEach(Trial::close);
    }
  }

  /** None has the two queues or the two-slot nodes of {@link Saturate}, or the mixed load of {@link OpenLoop}. */
  private static void addTrials(List<Trial> trials) throws Exception {
    add(trials, ContainerTrial::byQueues, 1, 16, 64, 256, 1024);
    add(trials, ContainerTrial::byApplications, 1, 16, 128, 1024);
    add(trials, ContainerTrial::byUsers, 16, 128);
    add(trials, ContainerTrial::byDepth, 2, 3, 5);
    add(trials, NodeTrial::byQueues, 1, 16, 128, 1024);
    add(trials, NodeTrial::byApplications, 128, 1024);
    add(trials, ScanTrial::byQueues, 1, 16, 128, 1024);
    add(trials, ScanTrial::byApplications, 128, 1024);
    add(trials, ScanTrial::byContainers, 512, 8192);
    add(trials, PlanTrial::byReservations, 0, 10, 50, 250, 1000, 2000, 4000);
    add(trials, PlanTrial::byBreakpoints, 50, 250, 1000);
    add(trials, ReportTrial::byQueues, 1, 16, 256);
    add(trials, ReportTrial::byApplications, 16, 256);
    trials.add(new PollTrial());
    trials.add(new ReleaseTrial());
    trials.add(new ApplicationTrial(Settings.tree(4), 2));
    trials.add(new ApplicationTrial(Settings.tree(4, 4), 8));
    trials.add(new ApplicationTrial(Settings.tree(8, 8), 8));
    trials.add(new VictimTrial(Settings.tree(4), false));
    trials.add(new VictimTrial(Settings.tree(4, 4), false));
    trials.add(new VictimTrial(Settings.tree(8, 8), false));
    trials.add(new VictimTrial(Settings.tree(4), true));
    trials.add(new VictimTrial(Settings.tree(8, 8), true));
  }

  private static void add(List<Trial> trials, Sized kind, int... sizes) throws Exception {
    for (int size : sizes) {
      trials.add(kind.of(size));
    }
  }

  /** The trials share the time equally: one whose batch outlasts its turn sits out later rounds. */
  private static Readings repeat(List<Trial> trials, int leastBatches) throws Exception {
    Readings readings = new Readings();
    long[] spent = new long[trials.size()];
    int[] batches = new int[trials.size()];
    long share = TimeUnit.SECONDS.toNanos(SECONDS) / 2 / trials.size();
    for (int round = 1; round <= ROUNDS; round++) {
      for (int i = 0; i < trials.size(); i++) {
        while (spent[i] < share * round / ROUNDS || batches[i] < leastBatches * round / ROUNDS) {
          long start = System.nanoTime();
          trials.get(i).batch(readings);
          spent[i] += System.nanoTime() - start;
          batches[i]++;
        }
      }
    }
    return readings;
  }
}
