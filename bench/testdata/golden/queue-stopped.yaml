# A leaf under a stopped queue refuses a submission, and the rest of the cluster may use its capacity.
duration: 3s
cluster:
  nodes: [{count: 1, memory: 2GiB, vcores: 2}]
queues:
  - {name: old, state: stopped, queues: [{name: a}]}
  - {name: b}
events:
  - {at: 0s, submit: {app: x, queue: root.old.a}}
  - {at: 0s, ask: {app: x, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 0s, submit: {app: y, queue: root.b}}
  - {at: 0s, ask: {app: y, count: 2, memory: 1GiB, vcores: 1}}
