# The most under-served queue goes first, so the four places are split 3 to 1, as the guarantees are.
duration: 3s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a, capacity: 75}
  - {name: b, capacity: 25}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 4, memory: 1GiB, vcores: 1}}
  - {at: 0s, submit: {app: y, queue: root.b}}
  - {at: 0s, ask: {app: y, count: 4, memory: 1GiB, vcores: 1}}
