# YARN-6956. Neither the named host nor its rack has anything preemptable, so the victim is in the other rack.
duration: 12s
cluster:
  nodes: [{count: 4, racks: 2, memory: 2GiB, vcores: 2}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 25}
  - {name: safe, capacity: 25, preemptable: false}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: safe, queue: root.safe}}
  - {at: 0s, ask: {app: safe, count: 1, memory: 2GiB, vcores: 2, nodes: [node0], relax: false}}
  - {at: 0s, ask: {app: safe, count: 1, memory: 2GiB, vcores: 2, nodes: [node1], relax: false}}
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 1, memory: 2GiB, vcores: 2, nodes: [node2], relax: false}}
  - {at: 0s, ask: {app: hog, count: 1, memory: 2GiB, vcores: 2, nodes: [node3], relax: false}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 1, memory: 2GiB, vcores: 2, nodes: [node0]}}
