# A user may book half of the plan at any instant, and a quarter on average over 20s, which is 20 container-seconds.
# ann breaks each limit in turn, and bob is not affected.
duration: 20s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: plan, reservable: true, plan: {instant-percent: 50, average-percent: 25, window: 20s}}
events:
  - {at: 0s, reserve: {id: ann-1, queue: root.plan, arrival: 1s, deadline: 9s, user: ann, stages: [{count: 2, memory: 1GiB, duration: 8s}]}}
  - {at: 0s, reserve: {id: ann-instant, queue: root.plan, arrival: 1s, deadline: 3s, user: ann, stages: [{count: 1, memory: 1GiB, duration: 2s}]}}
  - {at: 0s, reserve: {id: ann-average, queue: root.plan, arrival: 10s, deadline: 15s, user: ann, stages: [{count: 1, memory: 1GiB, duration: 5s}]}}
  - {at: 0s, reserve: {id: ann-2, queue: root.plan, arrival: 10s, deadline: 14s, user: ann, stages: [{count: 1, memory: 1GiB, duration: 4s}]}}
  - {at: 0s, reserve: {id: bob, queue: root.plan, arrival: 1s, deadline: 9s, user: bob, stages: [{count: 2, memory: 1GiB, duration: 8s}]}}
