# Two published studies give the outline. Only their abstracts were used.
#
# Ren, Xu, Wan, Shi and Zhou, "Workload Characterization on a Production Hadoop Cluster: A Case Study on Taobao":
#   912,157 jobs in two weeks on 2,000 nodes. That is 61 a minute on 2,700, which arrive here in a second, on average.
# Chen, Alspaugh and Katz, "Design Insights for MapReduce from Diverse Production Workloads", UCB/EECS-2012-17:
#   peak-to-median submission rates of 9:1 or more, hence `factor`; tasks that last from seconds to hours, hence
#   the bounds of the jobs' `run`, which are 3s and 2h at a minute a second.
#
# Every other figure is chosen, as are the kinds of distribution, the daily peak, the gangs and the services.
version: 1
description: Jobs of every size arrive in bursts and with a daily peak, beside gangs and services
seed: 1
warmup: 20s
duration: 4s
expects: [grants]
cluster:
  heartbeat: 1s
  poll: 250ms
  nodes:
    - {count: 2700, racks: 68, memory: 16GiB, vcores: 8}
queues:
  - {name: jobs, capacity: 65, ordering: fair, master-percent: 20}
  - {name: training, capacity: 20, master-percent: 20}
  - {name: services, capacity: 15}
preemption: {interval: 100ms, kill-after: 500ms}
workloads:
  - name: job
    queues: [root.jobs]
    users: 40
    arrivals:
      rate: 42 # 59 with the bursts
      backlog: 30000
      bursts: {every: 10s, length: 500ms, factor: 9, at: 1s}
      daily: {peak-to-trough: 2, period: 2m} # a day, made short enough for a forecast to cover it
    tasks: {distribution: pareto, alpha: 0.6, min: 1, max: 2000}
    run: {distribution: log-normal, median: 1s, sigma: 1.2, min: 50ms, max: 2m}
    memory: [{value: 1GiB, weight: 50}, {value: 2GiB, weight: 40}, {value: 4GiB, weight: 10}]
    vcores: [{value: 1, weight: 90}, {value: 2, weight: 10}]
    master: {memory: 1GiB}
    local: 0.2
  - name: training
    queues: [root.training]
    users: 8
    arrivals: {rate: 2, backlog: 5000}
    gang: {timeout: 5s}
    tasks: [{value: 4, weight: 4}, {value: 16, weight: 3}, {value: 64, weight: 2}]
    run: {distribution: log-normal, median: 10s, sigma: 1, max: 5m}
    memory: 8GiB
    vcores: 4
    master: {memory: 1GiB}
  - name: service
    queues: [root.services]
    apps: 100
    tasks: 30
    memory: 2GiB
    run: 10s
readers: {queue-summaries: 50, cluster-reports: 10}
