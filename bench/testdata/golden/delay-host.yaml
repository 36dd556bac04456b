# The application passes over the free nodes that report first, and gets the host that it named.
duration: 4s
cluster:
  nodes: [{count: 4, racks: 2, memory: 2GiB, vcores: 2}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 1, memory: 2GiB, vcores: 2, nodes: [node3]}}
