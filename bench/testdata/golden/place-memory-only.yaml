# The memory calculator ignores vcores: all three containers start.
duration: 3s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 4}]
queues:
  - {name: a}
scheduler: {calculator: memory}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 3, memory: 1GiB, vcores: 2}}
