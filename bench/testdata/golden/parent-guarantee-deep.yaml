# A guarantee is enforced at any depth. org is guaranteed 8 of the 10 containers, its child team 4, and team's child
# guest 1. Only guest asks, after free has filled the cluster, so it gets all 8 of org's and free keeps its own 2.
duration: 20s
cluster:
  nodes: [{count: 2, memory: 5GiB, vcores: 5}]
queues:
  - name: org
    capacity: 80
    queues:
      - {name: team, capacity: 50, queues: [{name: owner, capacity: 75}, {name: guest, capacity: 25}]}
      - {name: other, capacity: 50}
  - {name: free, capacity: 20}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: filler, queue: root.free}}
  - {at: 0s, ask: {app: filler, count: 10, memory: 1GiB}}
  - {at: 5s, submit: {app: late, queue: root.org.team.guest}}
  - {at: 5s, ask: {app: late, count: 10, memory: 1GiB}}
