version: 1
description: Reservations grow with the cluster, with operations of a 2015 weight (YARN-4198)
seed: 1
warmup: 20s
duration: 5s
expects: [grants, reservations]
max-lag: 1s
workers: 16
cost-model:
  description: The measured yarn model, times one factor that is fitted so that one mutex gives out near 256 nodes
  source: fitted
  base: yarn
  scale: 18
  costs: {dispatch: 0, accept: 0} # the factor is the scheduler's, and says nothing of the dispatcher's own work
  # Sixteen workers need more cores than a laptop has. A forecast pays these costs as CPU.
  cpu-asleep: true
cluster:
  heartbeat: 1s
  callers: 16
  nodes:
    - {count: 2700, racks: 68, memory: 16GiB, vcores: 8}
queues:
  - {name: booked, capacity: 60, reservable: true, plan: {step: 1s, instant-percent: 25, average-percent: 20, window: 1m}}
  - name: batch
    capacity: 40
    queues:
      - {name: adhoc, capacity: 1w, ordering: fair}
      - {name: backfill, capacity: 1w}
preemption: {interval: 3s, kill-after: 15s}
reservations:
  queues: [root.booked]
  active: 1000
  growth: 1.231 # so that 256 nodes have 55, as in the report
  users: 50
  share: 0.8
  memory: 2GiB
  vcores: 1
  duration: 10s
workloads:
  - name: batch
    queues: [root.batch]
    apps: 120
    users: 8
    tasks: 100
    memory: 2GiB
    vcores: 1
    master: {memory: 1GiB, vcores: 1}
    run: 20s
    lifetime: 2m
readers: {queue-summaries: 5, cluster-reports: 5}
