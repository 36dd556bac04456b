description: A wave ends after 15 s, and batch work fills the room again at once
warmup: 2s
duration: 1s
max-lag: 1s
costs: {heartbeat: 4ms, grant: 40ms}
cluster: {nodes: [{count: 100, memory: 2GiB, vcores: 2}]}
queues: [{name: prod, capacity: 90}, {name: batch, capacity: 10}]
workloads:
  - {name: wave, queues: [root.prod], apps: 10, tasks: 18, memory: 1GiB, run: 10h, lifetime: 15s, every: 20s}
  - {name: batch, queues: [root.batch], apps: 10, tasks: 20, memory: 1GiB, run: 10h}
preemption: {interval: 1s, kill-after: 2s}
