version: 1
source: measured
description: 'Hadoop 3.5.0 CapacityScheduler, OpenJDK 64-Bit Server VM 17.0.15, AMD EPYC, 2 cores; heartbeat-driven, no RPC, logging at INFO to a file, null state store; CPU times of a scheduler in use'
costs:
  heartbeat: {cpu: 7.68us, under: node}
  # In use it took 63.3us, where the trials give 34.3us.
  propose:
    cpu: 681ns
    under: scheduler
    by:
      queues: {1: 3.96us, 16: 7.92us, 64: 27.6us, 256: 113us, 1024: 400us}
      applications: {1: 22.4us, 16: 30.1us, 128: 82.8us, 1024: 553us}
      users: {16: 5.05us, 128: 34.4us}
  # In use it took 36.7us, where the trials give 23.9us.
  grant: {cpu: 19.7us, each: 8.51us, under: application}
  # In use it took 29.5us, where the trials give 15.2us.
  complete: {cpu: 25.8us, each: 1.84us, under: queue}
  ask: {cpu: 17.4us, each: 1.13us, under: application}
  collect:
    cpu: 23.1us
    each: 1.73us
    under: application
    by:
      requests: {16: 86ns, 128: 1.2us, 1024: 11us, 4096: 46.2us, 16384: 212us}
      containers: 13.8us
  withdraw: {cpu: 71ns, each: 5.5us, under: application}
  release: {cpu: 2.25us, under: queue}
  submit: {cpu: 50.1us, under: membership}
  finish: {cpu: 45.3us, under: membership}
  join:
    cpu: 29.5us
    under: membership
    by:
      queues: {17: 257us, 129: 2.21ms, 1025: 29ms}
      applications: {128: 70.3us, 1024: 660us}
  remove:
    cpu: 32.9us
    under: membership
    by:
      queues: {17: 256us, 129: 2.23ms, 1025: 28.3ms}
      applications: {128: 68.9us, 1024: 694us}
  resize:
    cpu: 47us
    under: membership
    by:
      queues: {17: 381us, 129: 3.31ms, 1025: 42.9ms}
      applications: {128: 96.8us, 1024: 948us}
  mark: {cpu: 109ns, under: application}
  unmark: {cpu: 749ns, under: node}
  kill: {cpu: 16.8us, under: queue}
  # In use it took 5.98ms, where the trials give 1.77ms.
  scan:
    cpu: 7.24us
    under: queue
    by:
      queues: {17: 42.8us, 129: 427us, 1025: 5.07ms}
      applications: {128: 165us, 1024: 1.9ms}
      containers: {512: 159us, 8192: 3.1ms}
  # In use it took 5.85ms, where the trials give 2.03ms.
  reserve:
    cpu: 181us
    under: plan
    by:
      breakpoints: {50: 118us, 250: 1.14ms, 1000: 5.67ms}
  # In use it took 76.3ms, where the trials give 47.5ms.
  plan-step:
    cpu: 35.7us
    under: membership
    by:
      reservations: {10: 119us, 50: 655us, 250: 6.36ms, 1000: 121ms, 2000: 582ms, 4000: 2450ms}
      starts: 901us
      ends: 27.8us
  queue-report:
    cpu: 7.51us
    under: application
    by:
      queues: {17: 17.3us, 257: 304us}
      applications: {16: 186us, 256: 3.16ms}
  # In use it took 2.63ms, where the trials give 959us.
  cluster-report:
    cpu: 20.3us
    under: queue
    by:
      queues: {17: 43.8us, 257: 775us}
  dispatch:
    cpu: 2.89us
    each: 725ns
    under: none
    by:
      ends: 8.91us
  accept: {cpu: 1.38ms, under: none}

# Where the CPU went while the scheduler was in use.
#  thread                                        cores   waiting for one
#  admissions                                    0.006     0.006
#  applications                                  0.106     0.498
#  collector                                     0.112     0.034
#  compiler                                      0.050     0.017
#  dispatcher                                    0.157     0.116
#  event queue                                   0.422     0.071
#  heartbeats                                    0.041     0.054
#  plan follower                                 0.070     0.012
#  preemption                                    0.004     0.004
#  readers                                       0.015     0.013
#  all threads                                   0.985
#  the collector's pauses                        13 in 60.0 s, which took 1.493 s
#  operation                                     cores   calls/s      mean   count
#  app_attempt_removed                           0.007       5.1    1.47ms     0.0
#  ask                                           0.006     332.4    18.5us     1.0
#  cluster-reports                               0.013       5.0    2.63ms     0.0
#  collect                                       0.066    1130.6      58us     2.3
#  collect of ended containers                   0.005    1130.8    4.54us     1.9
#  complete                                      0.061    2638.6    23.2us     0.0
#  dispatch of a container's event               0.023   13680.1    1.72us     0.0
#  dispatch of a status                          0.037    4000.0    9.26us    10.4
#  dispatch of an application's event            0.007      96.6    72.5us     0.0
#  dispatch of an update                         0.005    4000.1    1.16us     0.0
#  grant                                         0.097    2654.5    36.7us     0.0
#  heartbeat                                     0.031    4000.1    7.68us     0.0
#  launch                                        0.015    2428.9    6.36us     0.0
#  plan-step                                     0.070       0.9    76.3ms   800.0
#  queue-summaries                               0.002       5.0     377us     0.0
#  reserve                                       0.006       1.0    5.85ms   800.0
#  scan after the copy                           0.002       0.3    6.28ms     0.0
#  scan under root's lock                        0.002       0.3    5.98ms     0.0
#  search that fails                             0.002    1145.4    1.59us     0.0
#  searches that fill a node                     0.167    1496.0     111us     1.8
#  searches that leave room                      0.001       9.9     150us     2.6

# The points of the trials. Each is the median of its batches.
#     count  measured  batches  shape
#
# ask
#         1    2.29us       12  5 queues, 8 apps
#         1    3.57us       12  21 queues, 128 apps
#         1    6.94us       12  73 queues, 512 apps
#         4    4.53us       12  5 queues, 8 apps
#         4     5.6us       12  21 queues, 128 apps
#         4       7us       12  73 queues, 512 apps
#        16    15.9us       12  5 queues, 8 apps
#        16    19.7us       12  21 queues, 128 apps
#        16    20.9us       12  73 queues, 512 apps
#        64    66.8us       12  5 queues, 8 apps
#        64    78.5us       12  21 queues, 128 apps
#        64    84.1us       12  73 queues, 512 apps
#
# cluster-report by queues
#         2    7.38us     2847  2 queues, 0 apps
#        17    23.3us      784  17 queues, 0 apps
#       257     290us       74  257 queues, 0 apps
#
# collect by requests
#         0     922ns      161  nothing new
#        16    1.01us      161  nothing new
#       128    2.12us      161  nothing new
#      1024      12us      161  nothing new
#      4096    47.2us      161  nothing new
#     16384     213us      161  nothing new
#
# complete by applications
#         1    10.4us       13  2 queues, 1 apps
#        16    10.4us       13  2 queues, 16 apps
#       128    10.4us       12  2 queues, 128 apps
#      1024    10.5us       12  2 queues, 1024 apps
#
# complete by depth
#         2    11.5us       14  2 queues, 1 apps
#         3    12.6us       12  3 queues, 1 apps
#         5    14.3us       12  5 queues, 1 apps
#
# complete by queues
#         1    10.9us       12  2 queues, 1 apps
#        16    11.6us       12  17 queues, 16 apps
#        64    11.9us       12  65 queues, 64 apps
#       256    16.4us       12  257 queues, 256 apps
#      1024    18.8us       12  1025 queues, 1024 apps
#
# complete by users
#        16    10.5us       12  2 queues, 16 apps
#       128    10.9us       12  2 queues, 128 apps
#
# finish
#         0      38us       12  5 queues, 8 apps
#         0    45.3us       12  21 queues, 128 apps
#         0    45.4us       12  73 queues, 512 apps
#
# grant by applications
#         1    20.9us       13  2 queues, 1 apps
#        16    21.3us       13  2 queues, 16 apps
#       128    21.7us       12  2 queues, 128 apps
#      1024    25.2us       12  2 queues, 1024 apps
#
# grant by depth
#         2    24.1us       14  2 queues, 1 apps
#         3    29.1us       12  3 queues, 1 apps
#         5    40.7us       12  5 queues, 1 apps
#
# grant by queues
#         1    23.8us       12  2 queues, 1 apps
#        16    22.1us       12  17 queues, 16 apps
#        64    22.9us       12  65 queues, 64 apps
#       256    27.1us       12  257 queues, 256 apps
#      1024    30.3us       12  1025 queues, 1024 apps
#
# grant by users
#        16    21.4us       12  2 queues, 16 apps
#       128    22.7us       12  2 queues, 128 apps
#
# heartbeat
#         0    1.45us       39  2 queues, 1 apps
#         0    1.43us       12  17 queues, 16 apps
#         0    1.37us       12  65 queues, 64 apps
#         0    1.49us       12  257 queues, 256 apps
#         0    1.41us       12  1025 queues, 1024 apps
#         0    1.27us       25  2 queues, 16 apps
#         0    1.32us       24  2 queues, 128 apps
#         0    1.21us       12  2 queues, 1024 apps
#         0    1.26us       12  3 queues, 1 apps
#         0    1.33us       12  5 queues, 1 apps
#
# join by applications
#       128    99.7us      457  2 queues, 128 apps
#      1024     689us       59  2 queues, 1024 apps
#
# join by queues
#         2    29.5us     1423  2 queues, 0 apps
#        17     287us      213  17 queues, 0 apps
#       129    2.24ms       29  129 queues, 0 apps
#      1025    29.1ms       12  1025 queues, 0 apps
#
# kill
#         0    14.9us       41  5 queues, 4 apps
#         0    16.8us       35  21 queues, 16 apps
#         0    18.4us       28  73 queues, 64 apps
#
# launch
#         0    3.53us       39  2 queues, 1 apps
#         0    3.69us       12  17 queues, 16 apps
#         0    3.67us       12  65 queues, 64 apps
#         0    3.93us       12  257 queues, 256 apps
#         0     4.4us       12  1025 queues, 1024 apps
#         0     3.5us       25  2 queues, 16 apps
#         0    3.57us       24  2 queues, 128 apps
#         0    3.58us       12  2 queues, 1024 apps
#         0    3.63us       12  3 queues, 1 apps
#         0    3.74us       12  5 queues, 1 apps
#
# mark
#         0     109ns       41  5 queues, 4 apps
#         0     108ns       35  21 queues, 16 apps
#         0     142ns       28  73 queues, 64 apps
#
# plan-step by reservations
#         0    22.2us       34  0 reservations
#        10    96.3us       33  10 reservations
#        50     430us       38  50 reservations
#       250    3.97ms       24  250 reservations
#      1000    75.3ms       12  1000 reservations
#      2000     362ms       12  2000 reservations
#      4000    1520ms       12  4000 reservations
#
# plan-step for each end
#         0    15.8us       34  0 reservations
#         0    15.8us       33  10 reservations
#         0    18.8us       38  50 reservations
#         0    27.6us       24  250 reservations
#
# plan-step for each start
#         0     686us       34  0 reservations
#         0     736us       33  10 reservations
#         0     560us       38  50 reservations
#         0     534us       24  250 reservations
#         0     403us       12  1000 reservations
#
# queue-report by applications
#        16     194us      207  2 queues, 16 apps
#       256    3.16ms       12  2 queues, 256 apps
#
# queue-report by queues
#         2    7.51us     2847  2 queues, 0 apps
#        17    24.8us      784  17 queues, 0 apps
#       257     311us       74  257 queues, 0 apps
#
# release
#         1    12.3us       12  2 queues, 1 apps
#         4    43.9us       12  2 queues, 1 apps
#        16     171us       12  2 queues, 1 apps
#        64     661us       12  2 queues, 1 apps
#
# remove by applications
#       128     102us      457  2 queues, 128 apps
#      1024     727us       59  2 queues, 1024 apps
#
# remove by queues
#         2    32.9us     1423  2 queues, 0 apps
#        17     289us      213  17 queues, 0 apps
#       129    2.26ms       29  129 queues, 0 apps
#      1025    28.4ms       12  1025 queues, 0 apps
#
# reserve by breakpoints
#        50     104us     1742  50 reservations
#       250     458us      391  250 reservations
#      1000    2.03ms       76  1000 reservations
#
# reserve by reservations
#         0    53.5us       34  0 reservations
#        10    57.3us       33  10 reservations
#        50    57.1us       38  50 reservations
#       250    62.7us       24  250 reservations
#      1000    66.3us       12  1000 reservations
#      2000    68.6us       12  2000 reservations
#      4000      69us       12  4000 reservations
#
# resize by applications
#       128     144us      457  2 queues, 128 apps
#      1024     995us       59  2 queues, 1024 apps
#
# resize by queues
#         2      47us     1423  2 queues, 0 apps
#        17     428us      213  17 queues, 0 apps
#       129    3.36ms       29  129 queues, 0 apps
#      1025    42.9ms       12  1025 queues, 0 apps
#
# scan for victims
#       512     159us      905  5 queues, 4 apps
#      8192     3.1ms       69  5 queues, 4 apps
#
# scan under root's lock by applications
#       128      51us     2967  2 queues, 128 apps
#      1024     564us      317  2 queues, 1024 apps
#
# scan under root's lock by queues
#         2    2.14us    29152  2 queues, 0 apps
#        17    14.8us     4154  17 queues, 0 apps
#       129     129us      671  129 queues, 0 apps
#      1025    1.51ms       59  1025 queues, 0 apps
#
# search by applications
#         1    14.7us       13  2 queues, 1 apps
#        16    18.8us       13  2 queues, 16 apps
#       128    47.3us       12  2 queues, 128 apps
#      1024     302us       12  2 queues, 1024 apps
#
# search by depth
#         2    15.8us       14  2 queues, 1 apps
#         3    18.1us       12  3 queues, 1 apps
#         5    22.3us       12  5 queues, 1 apps
#
# search by queues
#         1    17.4us       12  2 queues, 1 apps
#        16    19.6us       12  17 queues, 16 apps
#        64    30.3us       12  65 queues, 64 apps
#       256    76.6us       12  257 queues, 256 apps
#      1024     232us       12  1025 queues, 1024 apps
#
# search by users
#        16    21.6us       12  2 queues, 16 apps
#       128      66us       12  2 queues, 128 apps
#
# search without demand
#         0     255ns       39  2 queues, 1 apps
#         0     355ns       12  17 queues, 16 apps
#         0     329ns       12  65 queues, 64 apps
#         0     370ns       12  257 queues, 256 apps
#         0     541ns       12  1025 queues, 1024 apps
#         0     367ns       25  2 queues, 16 apps
#         0     267ns       24  2 queues, 128 apps
#         0     468ns       12  2 queues, 1024 apps
#         0     556ns       12  3 queues, 1 apps
#         0     382ns       12  5 queues, 1 apps
#
# submit
#         0    46.5us       12  5 queues, 8 apps
#         0    50.1us       12  21 queues, 128 apps
#         0    53.7us       12  73 queues, 512 apps
#
# unmark
#         0     637ns       46  5 queues, 4 apps, lazy
#         0     861ns       35  73 queues, 64 apps, lazy
#
# withdraw
#         1    5.43us       12  5 queues, 8 apps
#         1    6.61us       12  21 queues, 128 apps
#         1    7.15us       12  73 queues, 512 apps
#         4    19.2us       12  5 queues, 8 apps
#         4      21us       12  21 queues, 128 apps
#         4    20.7us       12  73 queues, 512 apps
#        16    78.2us       12  5 queues, 8 apps
#        16    89.5us       12  21 queues, 128 apps
#        16    85.8us       12  73 queues, 512 apps
#        64     342us       12  5 queues, 8 apps
#        64     366us       12  21 queues, 128 apps
#        64     364us       12  73 queues, 512 apps
