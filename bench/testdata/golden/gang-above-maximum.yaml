# A gang of 7 in a leaf whose maximum is 5 is refused at once, and nothing is killed.
duration: 60s
cluster: {nodes: [{count: 10, memory: 4GiB, vcores: 4}]}
queues: [{name: a, capacity: 50, max: 50}, {name: b, capacity: 50}]
preemption: {}
workloads:
  - {name: b, queues: [root.b], tasks: 10, memory: 4GiB, run: [1h]}
  - {name: g, queues: [root.a], tasks: 7, memory: 4GiB, run: [30s], gang: true}
