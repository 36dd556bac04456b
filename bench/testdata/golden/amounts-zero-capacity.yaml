# A queue with no guarantee runs in idle room and can lose all of it. Nothing is ever taken for such a queue.
duration: 20s
cluster:
  nodes: [{count: 1, memory: 2GiB, vcores: 2}]
queues:
  - {name: a, capacity: 100}
  - {name: b, capacity: 0}
  - {name: c, capacity: 0}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: guest, queue: root.b}}
  - {at: 0s, ask: {app: guest, count: 2, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: late, queue: root.c}}
  - {at: 2s, ask: {app: late, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 8s, submit: {app: x, queue: root.a}}
  - {at: 8s, ask: {app: x, count: 2, memory: 1GiB, vcores: 1}}
