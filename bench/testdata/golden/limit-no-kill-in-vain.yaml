# a is far below its guarantee, but its one user may have a quarter of that. One container is preempted, and no more.
duration: 20s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a, capacity: 100, user-limit-factor: 0.25}
  - {name: b, capacity: 0}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 4, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 4, memory: 1GiB, vcores: 1}}
