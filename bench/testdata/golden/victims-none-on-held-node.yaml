# hog is above its share and holds the node for an ask that does not fit. That must not keep a starved queue from the
# free room, and nothing need be killed.
duration: 15s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a, capacity: 50}
  - {name: b, capacity: 50}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 1, memory: 3GiB, vcores: 3}}
  - {at: 1s, ask: {app: hog, count: 1, memory: 2GiB, vcores: 2}}
  - {at: 2s, submit: {app: x, queue: root.a}}
  - {at: 2s, ask: {app: x, count: 1, memory: 1GiB, vcores: 1}}
