# Where each figure comes from. Those that name no source are chosen.
#
# [Hadoop]   Its defaults in 3.5.0. The exception is asynchronous scheduling, which it has on and this has off.
# [SLS]      The defaults of Hadoop's Scheduler Load Simulator.
# [4198]     YARN-4198, whose patched scheduler ran 2,700 nodes and over 1,000 reservations.
# [Taobao]   Ren and others, "Workload Characterization on a Production Hadoop Cluster: A Case Study on Taobao":
#            912,157 jobs in two weeks on 2,000 nodes, which is one a second on 2,700.
# [LinkedIn] Hu and others, "Scaling LinkedIn's Hadoop YARN cluster beyond 10,000 nodes", as summarised by
#            engineering.fyi: its primary cluster granted 500 containers a second.
version: 1
description: Production work takes its share of 2,700 nodes back, beside 1,000 reservations
seed: 1
strategies: [global, preempt-goroutine, rwlock, lockfree]
cost-model: yarn
# The half second keeps preemption rounds from falling on the same instants as plan steps.
warmup: 3500ms
# Production work arrives at time zero, and its victims have 15 s. The window holds a round that kills them, and two plan steps.
lead-in: 17900ms
duration: 1900ms # so that six runs of four strategies fit a minute
expects: [grants, reservations, preemptions]
max-lag: 1s # one heartbeat
workers: 1 # [Hadoop] has one thread for the scheduler's events
cluster:
  heartbeat: 1s # [Hadoop]
  poll: 1s # [SLS]
  callers: 50 # [Hadoop]'s threads for applications' calls
  nodes:
    - {count: 2700, racks: 68, memory: 10GiB, vcores: 10} # the count from [4198], the size from [SLS]
queues:
  - {name: booked, capacity: 40, reservable: true, plan: {step: 1s}} # [Hadoop]'s step
  - {name: prod, capacity: 30}
  - {name: jobs, capacity: 20}
  - {name: batch, capacity: 10}
preemption: {} # [Hadoop]: a round every 3 s, which marks a fifth of the excess and kills it 15 s later
# 1,000 are in force [4198]. One starts each second [Taobao], so each lasts 1,000 s. Containers have [SLS]'s size throughout.
reservations: {queues: [root.booked], active: 1000, users: 50, share: 0.8, memory: 1GiB, duration: 1000s}
workloads:
  # One job starts each second [Taobao]. They keep 5,000 containers of 10 s running, which is 500 grants a second [LinkedIn].
  - {name: job, queues: [root.jobs], apps: 100, users: 20, tasks: 50, memory: 1GiB, master: {memory: 1GiB}, run: 10s, lifetime: 100s}
  # Long batch tasks borrow whatever is free, and ask again for what is killed.
  - {name: batch, queues: [root.batch], apps: 50, users: 10, tasks: 400, memory: 1GiB, master: {memory: 1GiB}, run: 1h}
  # Production work asks for nearly all of its guarantee at once.
  - {name: prod, queues: [root.prod], apps: 20, users: 4, tasks: 400, memory: 1GiB, run: 10m, lifetime: 1m, every: 2m}
readers: {queue-summaries: 5, cluster-reports: 5}
