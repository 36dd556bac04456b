# No two stages of three fit the plan at once, and placement is as late as can be. `any` needs only the stage that fits
# its window. `all` needs both, so three seconds are too few. With a wall in the middle of the window, `order` steps over
# it and `order-no-gap` is rejected.
duration: 45s
cluster:
  nodes: [{count: 1, memory: 4GiB, vcores: 4}]
queues:
  - {name: plan, reservable: true}
events:
  - {at: 0s, reserve: {id: any, queue: root.plan, arrival: 1s, deadline: 3s, order: any, stages: [{count: 3, memory: 1GiB, duration: 2s}, {count: 3, memory: 1GiB, duration: 9s}]}}
  - {at: 0s, reserve: {id: all-short, queue: root.plan, arrival: 4s, deadline: 7s, order: all, stages: [{count: 3, memory: 1GiB, duration: 2s}, {count: 3, memory: 1GiB, duration: 2s}]}}
  - {at: 0s, reserve: {id: all, queue: root.plan, arrival: 4s, deadline: 8s, order: all, stages: [{count: 3, memory: 1GiB, duration: 2s}, {count: 3, memory: 1GiB, duration: 2s}]}}
  - {at: 0s, reserve: {id: wall, queue: root.plan, arrival: 12s, deadline: 14s, stages: [{count: 4, memory: 1GiB, duration: 2s}]}}
  - {at: 0s, reserve: {id: no-gap, queue: root.plan, arrival: 10s, deadline: 16s, order: order-no-gap, stages: [{count: 3, memory: 1GiB, duration: 2s}, {count: 3, memory: 1GiB, duration: 2s}]}}
  - {at: 0s, reserve: {id: order, queue: root.plan, arrival: 10s, deadline: 16s, order: order, stages: [{count: 3, memory: 1GiB, duration: 2s}, {count: 3, memory: 1GiB, duration: 2s}]}}
  - {at: 0s, reserve: {id: no-gap-free, queue: root.plan, arrival: 20s, deadline: 24s, order: order-no-gap, stages: [{count: 3, memory: 1GiB, duration: 2s}, {count: 3, memory: 1GiB, duration: 2s}]}}
