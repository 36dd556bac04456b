# The ask is withdrawn, so its hold ends and the small ask gets the room.
duration: 8s
cluster:
  nodes: [{count: 1, memory: 2GiB, vcores: 2}]
queues:
  - {name: a}
events:
  - {at: 0s, submit: {app: first, queue: root.a}}
  - {at: 0s, ask: {app: first, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 1s, submit: {app: large, queue: root.a}}
  - {at: 1s, ask: {app: large, count: 1, memory: 2GiB, vcores: 2}}
  - {at: 2s, submit: {app: small, queue: root.a}}
  - {at: 2s, ask: {app: small, count: 1, memory: 1GiB, vcores: 1}}
  - {at: 4s, withdraw: {app: large}}
