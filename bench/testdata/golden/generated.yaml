# Generated load is dealt over both leaves, and each application asks again for what completes.
duration: 6s
cluster:
  nodes: [{count: 2, memory: 2GiB, vcores: 2}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
seed: 2
workloads:
  - {name: w, apps: 2, tasks: 1, memory: 1GiB, run: 2s}
