# Where each figure comes from. Those that name no source are chosen.
#
# [Hadoop]   Its defaults in 3.5.0. There are two exceptions: asynchronous scheduling is off here, and a heartbeat may
#            grant any number of off-switch containers, where Hadoop allows one.
# [SLS]      The defaults of Hadoop's Scheduler Load Simulator.
# [4198]     YARN-4198, whose patched scheduler ran 2,700 nodes and over 1,000 reservations. This cluster is 4/3 of that.
# [Taobao]   Ren and others, "Workload Characterization on a Production Hadoop Cluster: A Case Study on Taobao":
#            912,157 jobs in two weeks on 2,000 nodes, which is one a second on 2,700.
# [LinkedIn] Hu and others, "Scaling LinkedIn's Hadoop YARN cluster beyond 10,000 nodes", as summarised by
#            engineering.fyi: its primary cluster granted 500 containers a second. That rate is taken for 2,700 nodes.
version: 1
description: Ten teams take their shares of 3,600 nodes back in turn, beside 1,333 reservations
seed: 1
strategies: [global, preempt-goroutine, rwlock, lockfree]
cost-model: yarn
warmup: 3s
lead-in: 24s # until the first wave ends; from then on the load is alike from one round to the next
duration: 3s # one preemption round
expects: [grants, reservations]
max-lag: 1s # one heartbeat
workers: 1 # [Hadoop] has one thread for the scheduler's events
cluster:
  heartbeat: 1s # [Hadoop]
  poll: 1s # [SLS]
  callers: 50 # [Hadoop]'s threads for applications' calls
  nodes:
    - {count: 3600, racks: 90, memory: 10GiB, vcores: 10} # the size from [SLS]
queues:
  - {name: booked, capacity: 40, reservable: true, plan: {step: 1s}} # [Hadoop]'s step
  - {name: jobs, capacity: 20}
  # A team may grow little past its share, so its production work can get room only from its own batch work.
  - &team {name: a, capacity: 4, max: 4.5, queues: [{name: prod, capacity: 75}, {name: batch, capacity: 25}]}
  - {<<: *team, name: b}
  - {<<: *team, name: c}
  - {<<: *team, name: d}
  - {<<: *team, name: e}
  - {<<: *team, name: f}
  - {<<: *team, name: g}
  - {<<: *team, name: h}
  - {<<: *team, name: i}
  - {<<: *team, name: j}
preemption: {} # [Hadoop]: a round every 3 s, which marks a fifth of the excess and kills it 15 s later
# The number in force is from [4198]. Containers have [SLS]'s size throughout.
reservations: {queues: [root.booked], active: 1333, users: 50, share: 0.8, memory: 1GiB, duration: 1000s}
workloads:
  # Four jobs start in three seconds [Taobao]. Their containers of 10 s make 665 grants a second [LinkedIn].
  - {name: job, queues: [root.jobs], apps: 133, users: 20, tasks: 50, memory: 1GiB, master: {memory: 1GiB}, run: 10s, lifetime: 100s}
  # Long batch tasks borrow whatever their team leaves free, and ask again for what is killed.
  - name: batch
    queues: [root.a.batch, root.b.batch, root.c.batch, root.d.batch, root.e.batch, root.f.batch, root.g.batch, root.h.batch, root.i.batch, root.j.batch]
    apps: 80
    users: 8
    tasks: 320
    memory: 1GiB
    master: {memory: 1GiB}
    run: 1h
  # Each team's production work asks for its whole guarantee at once. The teams take turns, one in every 3 s.
  - name: prod
    queues: [root.a.prod, root.b.prod, root.c.prod, root.d.prod, root.e.prod, root.f.prod, root.g.prod, root.h.prod, root.i.prod, root.j.prod]
    apps: 30
    users: 3
    tasks: 360
    memory: 1GiB
    run: 10m
    lifetime: 24s
    every: 30s
    stagger: true
readers: {queue-summaries: 6, cluster-reports: 6}
