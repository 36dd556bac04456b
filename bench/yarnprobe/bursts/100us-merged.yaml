version: 1
description: The probe's saturate 5000, with a poll every 100us and merged requests
duration: 30s
expects: [grants]
cost-model: yarn
cluster: {poll: 100us, nodes: [{count: 5000, racks: 125, memory: 2GiB, vcores: 2}]}
queues: [{name: a, capacity: 50}, {name: b, capacity: 50}]
burst: {apps: 2, asks-per-node: 2, requests: merged, memory: 1GiB, vcores: 1}
