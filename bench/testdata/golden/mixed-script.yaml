# Most kinds of event in one script. The resize kills two containers, which start again on node1, are lost with it
# and start a third time. Only the kills count as preemptions. The booking is placed last in its window.
version: 1
seed: 1
duration: 2m
cluster:
  heartbeat: 1s
  nodes:
    - {count: 4, racks: 2, memory: 8GiB, vcores: 8}
queues:
  - {name: prod, capacity: 40, preemptable: false}
  - name: dev
    capacity: 60
    max: 75
    queues:
      - {name: eng, capacity: 1w}
      - {name: plan, capacity: 1w, reservable: true}
preemption:
  {interval: 3s, kill-after: 15s, per-round: 0.1, dead-zone: 0.1, damping: 0.2}
events:
  - {at: 0s, submit: {app: etl, queue: root.dev.eng}}
  - {at: 0s, ask: {app: etl, count: 6, memory: 1GiB, vcores: 1, run: 1h}}
  - {at: 5s, ask: {app: etl, count: 1, memory: 2GiB, vcores: 2, run: 30s, nodes: [node3], relax: false}}
  - {at: 9s, withdraw: {app: etl}}
  - {at: 10s, resize: {node: node0, memory: 4GiB, vcores: 4, grace: 0s}}
  - {at: 12s, remove: {node: node1}}
  - at: 15s
    reserve:
      id: nightly
      queue: root.dev.plan
      arrival: 30s
      deadline: 90s
      order: all
      stages: [{count: 4, gang: 2, memory: 1GiB, vcores: 1, duration: 20s}]
  - {at: 30s, submit: {app: report, queue: root.dev.plan, reservation: nightly}}
  - {at: 60s, finish: {app: etl}}
