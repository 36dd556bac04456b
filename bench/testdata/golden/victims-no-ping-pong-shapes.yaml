# One queue wants memory and the other vcores, so each can be above its guarantee in one resource and below it in the
# other. They settle, and stay so for ten minutes.
duration: 600s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: wide, queue: root.b}}
  - {at: 0s, ask: {app: wide, count: 6, memory: 2GiB, vcores: 1}}
  - {at: 2s, submit: {app: busy, queue: root.a}}
  - {at: 2s, ask: {app: busy, count: 6, memory: 1GiB, vcores: 2}}
