# At expiry x moves to the default queue and keeps running, without a guarantee. So the next reservation takes its
# containers.
duration: 22s
cluster:
  nodes: [{count: 1, memory: 2GiB, vcores: 2}]
queues:
  - {name: plan, reservable: true}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, reserve: {id: r, queue: root.plan, arrival: 0s, deadline: 5s, stages: [{count: 2, memory: 1GiB, duration: 5s}]}}
  - {at: 0s, reserve: {id: s, queue: root.plan, arrival: 8s, deadline: 18s, stages: [{count: 2, memory: 1GiB, duration: 10s}]}}
  - {at: 0s, submit: {app: x, queue: root.plan, reservation: r}}
  - {at: 0s, ask: {app: x, count: 2, memory: 1GiB, vcores: 1}}
  - {at: 2s, submit: {app: y, queue: root.plan, reservation: s}}
  - {at: 2s, ask: {app: y, count: 2, memory: 1GiB, vcores: 1}}
