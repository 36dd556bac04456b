# The smaller application goes first, so they take turns: 2 to 2.
duration: 2s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a, ordering: fair}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 3, memory: 1GiB, vcores: 1}}
  - {at: 0s, submit: {app: y, queue: root.a}}
  - {at: 0s, ask: {app: y, count: 3, memory: 1GiB, vcores: 1}}
