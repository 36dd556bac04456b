# Shares are worked out over the whole tree. p.b and q.d are equally far above their guarantees, and cousin is the
# younger. But p as a whole is not above its own, so q.c is served by its sibling.
duration: 12s
cluster:
  nodes: [{count: 1, memory: 8GiB, vcores: 8}]
queues:
  - {name: p, queues: [{name: a}, {name: b}]}
  - {name: q, queues: [{name: c}, {name: d}]}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: sibling, queue: root.q.d}}
  - {at: 0s, ask: {app: sibling, count: 2, memory: 2GiB, vcores: 2}}
  - {at: 1s, submit: {app: cousin, queue: root.p.b}}
  - {at: 1s, ask: {app: cousin, count: 2, memory: 2GiB, vcores: 2}}
  - {at: 3s, submit: {app: x, queue: root.q.c}}
  - {at: 3s, ask: {app: x, count: 1, memory: 2GiB, vcores: 2}}
