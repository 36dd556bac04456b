version: 1
source: measured
description: 'Hadoop 3.5.0 CapacityScheduler, OpenJDK 64-Bit Server VM 17.0.15, AMD EPYC, 2 cores; heartbeat-driven, no RPC, logging at INFO to a file, null state store; CPU times of a scheduler in use; with the collector''s pauses'
base: yarn
collector: {pause: 115ms, every: 2890ms}
