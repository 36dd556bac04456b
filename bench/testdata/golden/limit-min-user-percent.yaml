# Two users may each count on half of the queue. ann is first and is refused once above four containers, so she gets
# five and bob three.
duration: 3s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: a, min-user-percent: 50}
events:
  - {at: 0s, submit: {app: x, queue: root.a, user: ann}}
  - {at: 0s, ask: {app: x, count: 8, memory: 1GiB, vcores: 1}}
  - {at: 0s, submit: {app: y, queue: root.a, user: bob}}
  - {at: 0s, ask: {app: y, count: 8, memory: 1GiB, vcores: 1}}
