# The default queue has filled the plan. When the reservation starts, it gets its two containers by preemption. At
# expiry they run on in the default queue, where nothing is taken back.
duration: 25s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: plan, reservable: true}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: hog, queue: root.plan}}
  - {at: 0s, ask: {app: hog, count: 4, memory: 1GiB, vcores: 1}}
  - {at: 0s, reserve: {id: r, queue: root.plan, arrival: 5s, deadline: 15s, stages: [{count: 2, gang: 2, memory: 1GiB, duration: 10s}]}}
  - {at: 1s, submit: {app: x, queue: root.plan, reservation: r}}
  - {at: 1s, ask: {app: x, count: 2, memory: 1GiB, vcores: 1}}
