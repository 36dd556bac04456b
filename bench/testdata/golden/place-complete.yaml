# Priority 0 goes before priority 5, though asked for later. The heartbeat that reports a completion gives its room to
# the next ask.
duration: 6s
cluster:
  nodes: [{count: 1, memory: 2GiB, vcores: 2}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, count: 1, memory: 1GiB, vcores: 1, priority: 5, run: 1s}}
  - {at: 0s, ask: {app: x, count: 1, memory: 2GiB, vcores: 2, priority: 0, run: 2s}}
