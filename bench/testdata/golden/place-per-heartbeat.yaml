# A heartbeat places two containers at most, so five take three heartbeats.
duration: 4s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: a}
scheduler: {grants-per-heartbeat: 2}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 5, memory: 1GiB, vcores: 1}}
