# One user may have the guarantee, two containers, and is refused only when above it: three start. Another user can
# still use the queue.
duration: 5s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: a, capacity: 25, user-limit-factor: 1}
  - {name: idle, capacity: 75}
events:
  - {at: 0s, submit: {app: x, queue: root.a, user: ann}}
  - {at: 0s, ask: {app: x, count: 5, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: y, queue: root.a, user: bob}}
  - {at: 2s, ask: {app: y, count: 1, memory: 1GiB, vcores: 1}}
