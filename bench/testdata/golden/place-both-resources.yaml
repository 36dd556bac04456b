# Vcores must fit as well as memory: two containers start, though there is memory for eight.
duration: 3s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 4}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 3, memory: 1GiB, vcores: 2}}
