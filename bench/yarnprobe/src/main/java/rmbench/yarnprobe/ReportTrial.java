package rmbench.yarnprobe;

import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.GetQueueInfoRequest;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Queue reports, made by the service that answers clients. */
final class ReportTrial extends Trial {
  private static final int CALLS = 20;

  private final int queues;
  private final int apps;

  static Trial byQueues(int leaves) throws Exception {
    return new ReportTrial(Settings.tree(leaves), 0);
  }

  static Trial byApplications(int apps) throws Exception {
    return new ReportTrial(Settings.tree(1), apps);
  }

  private ReportTrial(Settings settings, int apps) throws Exception {
    super(settings);
    this.apps = apps;
    queues = settings.queues();
    cluster.join(20, 8);
    cluster.submit(settings.leaves(), apps);
  }

  @Override
  void batch(Readings readings) throws Exception {
    String shape = queues + " queues, " + apps + " apps";
    GetQueueInfoRequest root = GetQueueInfoRequest.newInstance("root", true, true, false);
    expect("applications", apps, report(root).getApplications().size());
    expect("children", queues - 1, report(root).getChildQueues().size());
    if (apps > 0) {
      readings.add("queue-report by applications", shape, apps, time(root));
      return;
    }
    readings.add("queue-report by queues", shape, queues, time(root));
    GetQueueInfoRequest all = GetQueueInfoRequest.newInstance("root", false, true, true);
    readings.add("cluster-report by queues", shape, queues, time(all));
  }

  private double time(GetQueueInfoRequest request) throws Exception {
    // An unmanaged application's owner would also be sent its token.
    PrivilegedExceptionAction<Double> calls = () -> CpuClock.time(() -> {
      for (int i = 0; i < CALLS; i++) {
        report(request);
      }
    });
    return UserGroupInformation.createRemoteUser("reader").doAs(calls) / CALLS;
  }

  private QueueInfo report(GetQueueInfoRequest request) throws YarnException {
    return cluster.context().getClientRMService().getQueueInfo(request).getQueueInfo();
  }
}
