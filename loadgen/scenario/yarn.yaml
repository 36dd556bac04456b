version: 1
source: measured
description: 'Hadoop 3.5.0 CapacityScheduler, OpenJDK 64-Bit Server VM 17.0.15, AMD EPYC, 2 cores; heartbeat-driven, no RPC, logging at INFO to a file, null state store; the calling thread''s CPU time, medians of batches after a JIT warm-up, least squares'
costs:
  heartbeat: {cpu: 2.03us}
  propose: {cpu: 3.24us, each: 317ns, under: scheduler}
  grant: {cpu: 28.3us, under: application}
  complete: {cpu: 11.1us}
  ask: {cpu: 2.78us, each: 1.37us}
  collect: {cpu: 1.71us, each: 4.63us}
  withdraw: {cpu: 6.86us}
  submit: {cpu: 43.5us}
  finish: {cpu: 35.6us}
  join: {cpu: 403us}
  remove: {cpu: 392us}
  resize: {cpu: 581us}
  mark: {cpu: 123ns, under: application}
  unmark: {cpu: 934ns}
  kill: {cpu: 13.3us}
  scan: {cpu: 15.7us, each: 605ns, under: queue}
  reserve: {cpu: 19.7us, each: 2.14us}
  plan-step: {cpu: 0ns, each: 30.8us}
  queue-report: {cpu: 0ns, each: 12.2us, under: application}
  cluster-report: {cpu: 2.4us, each: 1.46us, under: queue}

# A successful search takes 8.26us more than the line for propose. The grant above includes this.

# The points. Each is the median of its batches.
#   visited  measured    fitted  batches  shape
#
# heartbeat: {cpu: 2.03us}
#         4    1.96us    2.03us       32  tree [4], 1 apps a leaf, 4 slots a node
#         8    2.11us    2.03us       31  tree [4, 4], 1 apps a leaf, 8 slots a node
#         8    2.14us    2.03us       27  tree [4], 64 apps a leaf, 8 slots a node
#        16    1.87us    2.03us       28  tree [8], 16 apps a leaf, 16 slots a node
#        16    2.11us    2.03us       20  tree [256], 1 apps a leaf, 16 slots a node
#        48    2.03us    2.03us       28  tree [64], 1 apps a leaf, 48 slots a node
#
# propose: {cpu: 3.24us, each: 317ns, under: scheduler}
#         0     193ns    3.24us      166  no demand
#         5    11.1us    4.82us       32  tree [4], 1 apps a leaf, 4 slots a node
#         9    16.3us    6.09us       31  tree [4, 4], 1 apps a leaf, 8 slots a node
#        12    12.4us    7.04us      660  nothing found, 4 leaves, 8 apps
#        24    23.4us    10.8us       28  tree [8], 16 apps a leaf, 16 slots a node
#        65    28.6us    23.8us       28  tree [64], 1 apps a leaf, 48 slots a node
#        68    49.7us    24.8us       27  tree [4], 64 apps a leaf, 8 slots a node
#        80    98.6us    28.6us      127  nothing found, 16 leaves, 64 apps
#       257    56.4us    84.6us       20  tree [256], 1 apps a leaf, 16 slots a node
#
# grant: {cpu: 20.1us, under: application}
#         0    16.3us    20.1us       32  tree [4], 1 apps a leaf, 4 slots a node
#         0    22.1us    20.1us       31  tree [4, 4], 1 apps a leaf, 8 slots a node
#         0    18.7us    20.1us       28  tree [8], 16 apps a leaf, 16 slots a node
#         0    21.6us    20.1us       28  tree [64], 1 apps a leaf, 48 slots a node
#         0    18.5us    20.1us       27  tree [4], 64 apps a leaf, 8 slots a node
#         0    21.4us    20.1us       20  tree [256], 1 apps a leaf, 16 slots a node
#
# complete: {cpu: 11.1us}
#         0    9.52us    11.1us       32  tree [4], 1 apps a leaf, 4 slots a node
#         0    11.8us    11.1us       31  tree [4, 4], 1 apps a leaf, 8 slots a node
#         0    10.3us    11.1us       28  tree [8], 16 apps a leaf, 16 slots a node
#         0    13.5us    11.1us       28  tree [64], 1 apps a leaf, 48 slots a node
#         0    10.5us    11.1us       27  tree [4], 64 apps a leaf, 8 slots a node
#         0    17.9us    11.1us       20  tree [256], 1 apps a leaf, 16 slots a node
#
# ask: {cpu: 2.78us, each: 1.37us}
#         1    3.08us    4.15us       25  5 queues, 8 apps
#         1    4.97us    4.15us       24  21 queues, 128 apps
#         1    8.44us    4.15us       26  73 queues, 512 apps
#         4    6.29us    8.24us       25  5 queues, 8 apps
#         4    7.37us    8.24us       24  21 queues, 128 apps
#         4    10.2us    8.24us       26  73 queues, 512 apps
#        16    21.7us    24.6us       25  5 queues, 8 apps
#        16    22.7us    24.6us       24  21 queues, 128 apps
#        16      27us    24.6us       26  73 queues, 512 apps
#        64    86.8us    90.1us       25  5 queues, 8 apps
#        64    90.6us    90.1us       24  21 queues, 128 apps
#        64    97.4us    90.1us       26  73 queues, 512 apps
#
# collect: {cpu: 1.71us, each: 4.63us}
#         0    1.55us    1.71us       25  nothing new, 5 queues, 8 apps
#         0    1.58us    1.71us       24  nothing new, 21 queues, 128 apps
#         0    1.35us    1.71us       26  nothing new, 73 queues, 512 apps
#         3    23.5us    15.6us       20  tree [256], 1 apps a leaf, 16 slots a node
#        12    64.2us    57.2us       28  tree [64], 1 apps a leaf, 48 slots a node
#        48     230us     224us       31  tree [4, 4], 1 apps a leaf, 8 slots a node
#        96     452us     446us       28  tree [8], 16 apps a leaf, 16 slots a node
#       192     865us     890us       32  tree [4], 1 apps a leaf, 4 slots a node
#       192     893us     890us       27  tree [4], 64 apps a leaf, 8 slots a node
#
# withdraw: {cpu: 6.86us}
#         0    6.46us    6.86us       25  one request, 5 queues, 8 apps
#         0    6.86us    6.86us       24  one request, 21 queues, 128 apps
#         0    10.6us    6.86us       26  one request, 73 queues, 512 apps
#
# submit: {cpu: 43.5us}
#         0    41.1us    43.5us       25  5 queues, 8 apps
#         0    45.6us    43.5us       24  21 queues, 128 apps
#         0    43.5us    43.5us       26  73 queues, 512 apps
#
# finish: {cpu: 35.6us}
#         0    31.1us    35.6us       25  5 queues, 8 apps
#         0    36.2us    35.6us       24  21 queues, 128 apps
#         0    35.6us    35.6us       26  73 queues, 512 apps
#
# join: {cpu: 403us}
#         0    80.2us     403us      209  5 queues, 8 apps
#         0     403us     403us       52  21 queues, 128 apps
#         0    1.74ms     403us       16  73 queues, 512 apps
#
# remove: {cpu: 392us}
#         0      85us     392us      209  5 queues, 8 apps
#         0     392us     392us       52  21 queues, 128 apps
#         0    1.45ms     392us       16  73 queues, 512 apps
#
# resize: {cpu: 581us}
#         0     122us     581us      209  5 queues, 8 apps
#         0     581us     581us       52  21 queues, 128 apps
#         0    2.01ms     581us       16  73 queues, 512 apps
#
# mark: {cpu: 123ns, under: application}
#         0      99ns     123ns       84  5 queues, 4 apps
#         0     123ns     123ns       67  21 queues, 16 apps
#         0     176ns     123ns       61  73 queues, 64 apps
#
# unmark: {cpu: 934ns}
#         0     832ns     934ns       90  5 queues, 4 apps, lazy
#         0    1.04us     934ns       67  73 queues, 64 apps, lazy
#
# kill: {cpu: 13.3us}
#         0      12us    13.3us       84  5 queues, 4 apps
#         0    13.3us    13.3us       67  21 queues, 16 apps
#         0    16.4us    13.3us       61  73 queues, 64 apps
#
# scan: {cpu: 15.7us, each: 605ns, under: queue}
#        18      20us    26.6us      484  no demand, 5 queues, 13 apps
#       262     169us     174us       34  no demand, 21 queues, 241 apps
#       529    1.46ms     336us       33  no demand, 273 queues, 256 apps
#       530     191us     336us      484  5 queues, 13 apps, 512 containers
#      2577     3.2ms    1.57ms       33  273 queues, 256 apps, 2048 containers
#      8454    4.45ms    5.13ms       34  21 queues, 241 apps, 8192 containers
#
# reserve: {cpu: 19.7us, each: 2.14us}
#        10    54.2us    41.1us      875  10 reservations
#        50     110us     127us      529  50 reservations
#       250     493us     554us       94  250 reservations
#      1000    2.24ms    2.16ms       14  1000 reservations
#
# plan-step: {cpu: 0ns, each: 30.8us}
#        10      77us     308us      875  10 reservations
#        50     388us    1.54ms      529  50 reservations
#       250    4.02ms     7.7ms       94  250 reservations
#      1000    51.9ms    30.8ms       14  1000 reservations
#
# queue-report: {cpu: 0ns, each: 12.2us, under: application}
#         2    18.1us    24.5us     1322  a leaf with 1 apps
#         6      23us    73.4us     1322  root with 4 children, 1 apps
#        17     206us     208us      150  a leaf with 16 apps
#        21     215us     257us      150  root with 4 children, 16 apps
#       129    1.82ms    1.58ms       22  a leaf with 128 apps
#       145    1.79ms    1.77ms       22  root with 16 children, 128 apps
#
# cluster-report: {cpu: 2.4us, each: 1.46us, under: queue}
#         5    10.3us     9.7us     1322  5 queues
#        21      31us    33.1us      150  21 queues
#       273     403us     401us       22  273 queues
#
# Measured as well, and not in the model.
#
# launch: {cpu: 3.54us}
#         0    3.53us    3.54us       32  tree [4], 1 apps a leaf, 4 slots a node
#         0    3.55us    3.54us       31  tree [4, 4], 1 apps a leaf, 8 slots a node
#         0    3.52us    3.54us       28  tree [8], 16 apps a leaf, 16 slots a node
#         0    3.43us    3.54us       28  tree [64], 1 apps a leaf, 48 slots a node
#         0    3.56us    3.54us       27  tree [4], 64 apps a leaf, 8 slots a node
#         0    3.56us    3.54us       20  tree [256], 1 apps a leaf, 16 slots a node
#
# propose-found: {cpu: 15.3us, each: 189ns}
#         5    11.1us    16.2us       32  tree [4], 1 apps a leaf, 4 slots a node
#         9    16.3us      17us       31  tree [4, 4], 1 apps a leaf, 8 slots a node
#        24    23.4us    19.8us       28  tree [8], 16 apps a leaf, 16 slots a node
#        65    28.6us    27.5us       28  tree [64], 1 apps a leaf, 48 slots a node
#        68    49.7us    28.1us       27  tree [4], 64 apps a leaf, 8 slots a node
#       257    56.4us    63.7us       20  tree [256], 1 apps a leaf, 16 slots a node
#
# collect-granted: {cpu: 10.7us, each: 8.67us}
#         3    35.9us    36.7us       20  tree [256], 1 apps a leaf, 16 slots a node
#        12     115us     115us       28  tree [64], 1 apps a leaf, 48 slots a node
#        48     427us     427us       31  tree [4, 4], 1 apps a leaf, 8 slots a node
#        96     870us     843us       28  tree [8], 16 apps a leaf, 16 slots a node
#       192    1.63ms    1.68ms       32  tree [4], 1 apps a leaf, 4 slots a node
#       192     1.7ms    1.68ms       27  tree [4], 64 apps a leaf, 8 slots a node
#
# collect-ended: {cpu: 8.32us, each: 431ns}
#         3    11.2us    9.61us       20  tree [256], 1 apps a leaf, 16 slots a node
#        12    12.7us    13.5us       28  tree [64], 1 apps a leaf, 48 slots a node
#        48    30.2us      29us       31  tree [4, 4], 1 apps a leaf, 8 slots a node
#        96    40.8us    49.7us       28  tree [8], 16 apps a leaf, 16 slots a node
#       192     117us    91.1us       32  tree [4], 1 apps a leaf, 4 slots a node
#       192    81.2us    91.1us       27  tree [4], 64 apps a leaf, 8 slots a node
#
# plan-step-starting: {cpu: 0ns, each: 38.1us}
#        10       1ms     381us      875  10 reservations
#        50    1.13ms    1.91ms      529  50 reservations
#       250    5.22ms    9.53ms       94  250 reservations
#      1000    49.8ms    38.1ms       14  1000 reservations
#
# plan-step-expiring: {cpu: 0ns, each: 31.7us}
#        10    98.5us     317us      875  10 reservations
#        50     408us    1.58ms      529  50 reservations
#       250    4.05ms    7.91ms       94  250 reservations
#      1000    53.2ms    31.7ms       14  1000 reservations
