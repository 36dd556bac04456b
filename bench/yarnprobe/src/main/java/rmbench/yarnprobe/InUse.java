package rmbench.yarnprobe;

import java.util.concurrent.TimeUnit;

/**
 * The operations of a scheduler under a steady load. They take longer than in a trial, where one thread repeats one
 * operation for one user on objects that are still in its cache. The load has one workload, in leaves right under root.
 */
record InUse(Scenario load, Account account) {
  private static final long WINDOW = TimeUnit.SECONDS.toNanos(60);

  static InUse measure(Section file) throws Exception {
    Scenario load = new Scenario(file, 0);
    KeepUp.warmUp(file, load.nodes, true);
    OpenLoop.Outcome outcome = OpenLoop.play(load, WINDOW, true);
    if (outcome.behind().contains(OpenLoop.EVENT_QUEUE)) {
      throw new IllegalStateException("Hadoop fell behind the load; give it fewer nodes");
    }
    return new InUse(load, outcome.account());
  }

  Ledger.Entry of(String operation) {
    return account.operations().get(operation);
  }

  double mean(String operation) {
    return of(operation).mean();
  }

  /** The time of one operation for each call of another. */
  double per(String operation, String other) {
    return of(operation).total() / of(other).calls();
  }

  double search() {
    Ledger.Entry searches = of("searches that fill a node");
    return searches.mean() / searches.meanCount();
  }

  double reservations() {
    return load.reservations.active();
  }

  /** As many reservations start in a step as end in it. */
  double changesInAStep() {
    return reservations() * load.reservations.step() / load.reservations.duration();
  }

  /** Each ends at a time of its own, and is booked a quarter of its length ahead. */
  double breakpoints() {
    return 1.25 * reservations();
  }

  double childrenOfRoot() {
    return load.leaves().size();
  }

  double queues() {
    return 1 + childrenOfRoot() + reservations();
  }

  double applications() {
    return load.workloads.get(0).apps() + reservations();
  }

  double applicationsOfALeaf() {
    Scenario.Workload workload = load.workloads.get(0);
    return (double) workload.apps() / workload.leaves().size();
  }

  double usersOfALeaf() {
    return Math.min(load.workloads.get(0).users(), applicationsOfALeaf());
  }

  double pause() {
    return account.threads().pausedSeconds() * 1e9 / account.threads().pauses();
  }

  /** The operations' CPU time from one pause of the collector to the next. */
  double workBetweenPauses() {
    return account.operations().values().stream().mapToDouble(Ledger.Entry::total).sum() / account.threads().pauses();
  }
}
