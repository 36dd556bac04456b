# b is 100% above its guarantee and the dead zone is 50%. Damping takes one container at a time. After the first, b is
# on the edge of the zone, and a waits for good.
duration: 20s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0.5, damping: 0.5}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 4, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 2, memory: 1GiB, vcores: 1}}
