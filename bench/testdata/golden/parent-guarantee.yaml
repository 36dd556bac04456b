# paid is guaranteed 32 of the 40 containers. Only its small child asks, for 30, after free has filled the cluster.
# It gets all 30, and free keeps 10, as in Hadoop 3.5.0.
duration: 15s
cluster:
  nodes: [{count: 10, memory: 4GiB, vcores: 4}]
queues:
  - {name: paid, capacity: 80, queues: [{name: owner, capacity: 87.5}, {name: guest, capacity: 12.5}]}
  - {name: free, capacity: 20}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: filler, queue: root.free}}
  - {at: 0s, ask: {app: filler, count: 40, memory: 1GiB}}
  - {at: 5s, submit: {app: late, queue: root.paid.guest}}
  - {at: 5s, ask: {app: late, count: 30, memory: 1GiB}}
