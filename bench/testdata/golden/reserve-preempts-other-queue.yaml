# Another queue has borrowed the plan's capacity, and gives it back once the reservation starts.
duration: 20s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: plan, reservable: true}
  - {name: b}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.b}}
  - {at: 0s, ask: {app: hog, count: 4, memory: 1GiB, vcores: 1}}
  - {at: 0s, reserve: {id: r, queue: root.plan, arrival: 5s, deadline: 15s, stages: [{count: 2, memory: 1GiB, duration: 10s}]}}
  - {at: 1s, submit: {app: x, queue: root.plan, reservation: r}}
  - {at: 1s, ask: {app: x, count: 2, memory: 1GiB, vcores: 1}}
