# The older application gets all that it asks for first: 3 to 1.
duration: 2s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 3, memory: 1GiB, vcores: 1}}
  - {at: 0s, submit: {app: y, queue: root.a}}
  - {at: 0s, ask: {app: y, count: 3, memory: 1GiB, vcores: 1}}
