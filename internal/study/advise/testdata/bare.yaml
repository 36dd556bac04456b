version: 1
description: The least that every kind of change applies to, for a scheduler that is only a formula
seed: 1
duration: 500ms
max-lag: 50ms
cluster: {nodes: [{count: 200, memory: 8GiB, vcores: 8}]}
queues: [{name: all, capacity: 100}]
preemption: {interval: 50ms}
workloads: [{name: all, queues: [root.all], apps: 1, tasks: 1, memory: 1GiB, run: 1s}]
