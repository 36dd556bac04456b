# The oldest application can never run. The next oldest is another user's, and goes before the first user's second.
duration: 8s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: a, min-user-percent: 10}
events:
  - {at: 0s, submit: {app: huge, queue: root.a, user: ann}}
  - {at: 0s, submit: {app: second, queue: root.a, user: bob}}
  - {at: 0s, submit: {app: third, queue: root.a, user: ann}}
  - {at: 0s, ask: {app: huge, count: 1, memory: 8GiB, vcores: 1}}
  - {at: 0s, ask: {app: second, count: 1, memory: 4GiB, vcores: 1, run: 5s}}
  - {at: 0s, ask: {app: third, count: 1, memory: 4GiB, vcores: 1, run: 5s}}
