version: 1
source: measured
description: 'Hadoop 3.5.0 CapacityScheduler, OpenJDK 64-Bit Server VM 17.0.15, AMD EPYC, 2 cores; heartbeat-driven, no RPC, logging at INFO to a file, null state store; CPU times of a scheduler in use'
costs:
  heartbeat: {cpu: 9.03us, under: node}
  # In use it took 83.9us, where the trials give 39.4us.
  propose:
    cpu: 678ns
    under: scheduler
    by:
      queues: {1: 5.75us, 16: 20.1us, 64: 47us, 256: 154us, 1024: 420us}
      applications: {1: 31.3us, 16: 40.3us, 128: 123us, 1024: 729us}
  # In use it took 44.5us, where the trials give 23.7us.
  grant: {cpu: 22.9us, each: 10.8us, under: application}
  # In use it took 34.7us, where the trials give 15.5us.
  complete: {cpu: 29.8us, each: 2.45us, under: queue}
  ask: {cpu: 22.1us, each: 1.29us, under: application}
  collect:
    cpu: 27.6us
    each: 1.93us
    under: application
    by:
      requests: {16: 189ns, 128: 1.43us, 1024: 13.4us, 4096: 65.6us, 16384: 269us}
      containers: 15.5us
  withdraw: {cpu: 1.84us, each: 5.73us, under: application}
  release: {cpu: 4.31us, under: queue}
  submit: {cpu: 55.5us, under: membership}
  finish: {cpu: 48.7us, under: membership}
  join:
    cpu: 29.5us
    under: membership
    by:
      queues: {17: 252us, 129: 2.44ms, 1025: 29.6ms}
      applications: {128: 75.1us, 1024: 578us}
  remove:
    cpu: 33.6us
    under: membership
    by:
      queues: {17: 255us, 129: 2.38ms, 1025: 28.6ms}
      applications: {128: 75us, 1024: 588us}
  resize:
    cpu: 47us
    under: membership
    by:
      queues: {17: 380us, 129: 3.56ms, 1025: 46ms}
      applications: {128: 110us, 1024: 818us}
  mark: {cpu: 128ns, under: application}
  unmark: {cpu: 1.22us, under: node}
  kill: {cpu: 17us, under: queue}
  # In use it took 7.24ms, where the trials give 1.71ms.
  scan:
    cpu: 9.81us
    under: queue
    by:
      queues: {17: 56.5us, 129: 537us, 1025: 5.44ms}
      applications: {128: 241us, 1024: 2.7ms}
      containers: {512: 164us, 8192: 3.42ms}
  # In use it took 7.37ms, where the trials give 2.1ms.
  reserve:
    cpu: 235us
    under: plan
    by:
      breakpoints: {50: 115us, 250: 1.33ms, 1000: 7.13ms}
  # In use it took 82.8ms, where the trials give 41.5ms.
  plan-step:
    cpu: 49.4us
    under: membership
    by:
      reservations: {10: 217us, 50: 978us, 250: 8.59ms, 1000: 125ms, 2000: 392ms, 4000: 2790ms}
      starts: 1.28ms
      ends: 40.9us
  queue-report:
    cpu: 7.42us
    under: application
    by:
      queues: {17: 17us, 257: 309us}
      applications: {16: 199us, 256: 3.72ms}
  # In use it took 2.9ms, where the trials give 988us.
  cluster-report:
    cpu: 21.4us
    under: queue
    by:
      queues: {17: 47.2us, 257: 849us}
  dispatch:
    cpu: 3.22us
    each: 771ns
    under: none
    by:
      ends: 12us
  accept: {cpu: 1.62ms, under: none}

# Where the CPU went while the scheduler was in use.
#  thread                                        cores   waiting for one
#  RM StateStore d                               0.001     0.004
#  admissions                                    0.007     0.009
#  applications                                  0.118     0.598
#  collector                                     0.117     0.043
#  compiler                                      0.068     0.025
#  dispatcher                                    0.172     0.138
#  event queue                                   0.498     0.088
#  heartbeats                                    0.045     0.073
#  plan follower                                 0.075     0.016
#  preemption                                    0.005     0.006
#  readers                                       0.017     0.015
#  all threads                                   1.123
#  the collector's pauses                        13 in 60.0 s, which took 1.550 s
#  operation                                     cores   calls/s      mean   count
#  app_attempt_removed                           0.009       5.1    1.75ms     0.0
#  ask                                           0.008     330.0    23.3us     1.0
#  cluster-reports                               0.015       5.0     2.9ms     0.0
#  collect                                       0.073    1130.2    64.7us     2.2
#  collect of ended containers                   0.006    1130.4    5.07us     1.8
#  complete                                      0.069    2506.1    27.7us     0.0
#  dispatch of a container's event               0.030   13238.4    2.28us     0.0
#  dispatch of a status                          0.040    4000.1    9.93us    10.4
#  dispatch of an application's event            0.008      96.6    85.1us     0.0
#  dispatch of an update                         0.005    4000.1    1.31us     0.0
#  grant                                         0.113    2528.6    44.5us     0.0
#  heartbeat                                     0.036    3994.1    9.03us     0.0
#  launch                                        0.017    2449.4    7.07us     0.0
#  plan-step                                     0.073       0.9    82.8ms   800.0
#  queue-summaries                               0.002       5.0     408us     0.0
#  reserve                                       0.007       1.0    7.37ms   800.0
#  scan after the copy                           0.003       0.3    8.14ms     0.0
#  scan under root's lock                        0.002       0.3    7.24ms     0.0
#  search that fails                             0.003    1263.7    2.14us     0.0
#  searches that fill a node                     0.210    1352.9     155us     1.9
#  searches that leave room                      0.002       9.8     192us     2.6

# The points of the trials. Each is the median of its batches.
#     count  measured  batches  shape
#
# ask
#         1    2.27us        9  5 queues, 8 apps
#         1    3.86us        8  21 queues, 128 apps
#         1    8.22us        8  73 queues, 512 apps
#         4    5.14us        9  5 queues, 8 apps
#         4    6.58us        8  21 queues, 128 apps
#         4      10us        8  73 queues, 512 apps
#        16    18.5us        9  5 queues, 8 apps
#        16    22.3us        8  21 queues, 128 apps
#        16    24.2us        8  73 queues, 512 apps
#        64      80us        9  5 queues, 8 apps
#        64    88.2us        8  21 queues, 128 apps
#        64    90.8us        8  73 queues, 512 apps
#
# cluster-report by queues
#         2    7.27us     1776  2 queues, 0 apps
#        17    23.3us      590  17 queues, 0 apps
#       257     296us       46  257 queues, 0 apps
#
# collect by requests
#         0     956ns      100  nothing new
#        16    1.14us      100  nothing new
#       128    2.38us      100  nothing new
#      1024    14.4us      100  nothing new
#      4096    66.6us      100  nothing new
#     16384     270us      100  nothing new
#
# complete by applications
#         1    12.3us       10  2 queues, 1 apps
#        16    12.3us        8  2 queues, 16 apps
#       128    11.9us        6  2 queues, 128 apps
#      1024    11.5us        5  2 queues, 1024 apps
#
# complete by depth
#         2    11.4us        9  2 queues, 1 apps
#         3    12.1us        9  3 queues, 1 apps
#         5    14.7us        7  5 queues, 1 apps
#
# complete by queues
#         1    12.3us        7  2 queues, 1 apps
#        16    14.1us        8  17 queues, 16 apps
#        64    16.1us        5  65 queues, 64 apps
#       256    20.2us        5  257 queues, 256 apps
#      1024    22.9us        5  1025 queues, 1024 apps
#
# finish
#         0    42.1us        9  5 queues, 8 apps
#         0    48.7us        8  21 queues, 128 apps
#         0    49.1us        8  73 queues, 512 apps
#
# grant by applications
#         1    26.5us       10  2 queues, 1 apps
#        16    26.1us        8  2 queues, 16 apps
#       128    29.5us        6  2 queues, 128 apps
#      1024    32.4us        5  2 queues, 1024 apps
#
# grant by depth
#         2    23.4us        9  2 queues, 1 apps
#         3    30.1us        9  3 queues, 1 apps
#         5    40.7us        7  5 queues, 1 apps
#
# grant by queues
#         1      29us        7  2 queues, 1 apps
#        16    30.1us        8  17 queues, 16 apps
#        64    29.4us        5  65 queues, 64 apps
#       256    33.2us        5  257 queues, 256 apps
#      1024    36.8us        5  1025 queues, 1024 apps
#
# heartbeat
#         0    1.87us       26  2 queues, 1 apps
#         0    1.95us        8  17 queues, 16 apps
#         0    2.21us        5  65 queues, 64 apps
#         0    1.54us        5  257 queues, 256 apps
#         0    3.12us        5  1025 queues, 1024 apps
#         0    1.67us        8  2 queues, 16 apps
#         0    1.94us        6  2 queues, 128 apps
#         0    2.11us        5  2 queues, 1024 apps
#         0    1.64us        9  3 queues, 1 apps
#         0    1.88us        7  5 queues, 1 apps
#
# join by applications
#       128     105us      363  2 queues, 128 apps
#      1024     608us       47  2 queues, 1024 apps
#
# join by queues
#         2    29.5us     1244  2 queues, 0 apps
#        17     282us      151  17 queues, 0 apps
#       129    2.47ms       21  129 queues, 0 apps
#      1025    29.6ms        5  1025 queues, 0 apps
#
# kill
#         0    15.1us       28  5 queues, 4 apps
#         0      17us       24  21 queues, 16 apps
#         0      18us       19  73 queues, 64 apps
#
# launch
#         0    4.01us       26  2 queues, 1 apps
#         0    4.25us        8  17 queues, 16 apps
#         0    4.27us        5  65 queues, 64 apps
#         0    5.04us        5  257 queues, 256 apps
#         0    5.47us        5  1025 queues, 1024 apps
#         0    4.22us        8  2 queues, 16 apps
#         0    4.43us        6  2 queues, 128 apps
#         0    3.99us        5  2 queues, 1024 apps
#         0    3.91us        9  3 queues, 1 apps
#         0     3.8us        7  5 queues, 1 apps
#
# mark
#         0     121ns       28  5 queues, 4 apps
#         0     128ns       24  21 queues, 16 apps
#         0     166ns       19  73 queues, 64 apps
#
# plan-step by reservations
#         0    24.7us       32  0 reservations
#        10     134us       29  10 reservations
#        50     515us       28  50 reservations
#       250    4.33ms       18  250 reservations
#      1000    62.8ms        5  1000 reservations
#      2000     196ms        5  2000 reservations
#      4000    1400ms        5  4000 reservations
#
# plan-step for each end
#         0    19.6us       32  0 reservations
#         0    18.4us       29  10 reservations
#         0    21.4us       28  50 reservations
#         0    28.2us       18  250 reservations
#
# plan-step for each start
#         0     644us       32  0 reservations
#         0     705us       29  10 reservations
#         0     705us       28  50 reservations
#         0     522us       18  250 reservations
#         0     389us        5  1000 reservations
#
# queue-report by applications
#        16     206us      153  2 queues, 16 apps
#       256    3.73ms        9  2 queues, 256 apps
#
# queue-report by queues
#         2    7.42us     1776  2 queues, 0 apps
#        17    24.4us      590  17 queues, 0 apps
#       257     317us       46  257 queues, 0 apps
#
# release
#         1    13.8us        8  2 queues, 1 apps
#         4    48.8us        8  2 queues, 1 apps
#        16     176us        8  2 queues, 1 apps
#        64     669us        8  2 queues, 1 apps
#
# remove by applications
#       128     109us      363  2 queues, 128 apps
#      1024     621us       47  2 queues, 1024 apps
#
# remove by queues
#         2    33.6us     1244  2 queues, 0 apps
#        17     289us      151  17 queues, 0 apps
#       129    2.41ms       21  129 queues, 0 apps
#      1025    28.7ms        5  1025 queues, 0 apps
#
# reserve by breakpoints
#        50    99.6us     1316  50 reservations
#       250     445us      348  250 reservations
#      1000     2.1ms       77  1000 reservations
#
# reserve by reservations
#         0    56.9us       32  0 reservations
#        10    66.8us       29  10 reservations
#        50    62.7us       28  50 reservations
#       250    63.6us       18  250 reservations
#      1000    67.8us        5  1000 reservations
#      2000      69us        5  2000 reservations
#      4000    69.9us        5  4000 reservations
#
# resize by applications
#       128     158us      363  2 queues, 128 apps
#      1024     865us       47  2 queues, 1024 apps
#
# resize by queues
#         2      47us     1244  2 queues, 0 apps
#        17     428us      151  17 queues, 0 apps
#       129    3.61ms       21  129 queues, 0 apps
#      1025    46.1ms        5  1025 queues, 0 apps
#
# scan for victims
#       512     164us      754  5 queues, 4 apps
#      8192    3.42ms       50  5 queues, 4 apps
#
# scan under root's lock by applications
#       128    59.4us     1987  2 queues, 128 apps
#      1024     641us      224  2 queues, 1024 apps
#
# scan under root's lock by queues
#         2    2.32us    17855  2 queues, 0 apps
#        17    15.7us     4483  17 queues, 0 apps
#       129     129us      424  129 queues, 0 apps
#      1025    1.29ms       49  1025 queues, 0 apps
#
# search by applications
#         1    17.7us       10  2 queues, 1 apps
#        16    21.9us        8  2 queues, 16 apps
#       128    60.9us        6  2 queues, 128 apps
#      1024     345us        5  2 queues, 1024 apps
#
# search by depth
#         2    16.6us        9  2 queues, 1 apps
#         3    19.2us        9  3 queues, 1 apps
#         5    24.6us        7  5 queues, 1 apps
#
# search by queues
#         1    20.7us        7  2 queues, 1 apps
#        16    27.4us        8  17 queues, 16 apps
#        64    40.1us        5  65 queues, 64 apps
#       256    90.5us        5  257 queues, 256 apps
#      1024     215us        5  1025 queues, 1024 apps
#
# search without demand
#         0     384ns       26  2 queues, 1 apps
#         0     215ns        8  17 queues, 16 apps
#         0     627ns        5  65 queues, 64 apps
#         0     652ns        5  257 queues, 256 apps
#         0    -146ns        5  1025 queues, 1024 apps
#         0     403ns        8  2 queues, 16 apps
#         0     338ns        6  2 queues, 128 apps
#         0    -162ns        5  2 queues, 1024 apps
#         0     298ns        9  3 queues, 1 apps
#         0     194ns        7  5 queues, 1 apps
#
# submit
#         0    52.4us        9  5 queues, 8 apps
#         0    55.5us        8  21 queues, 128 apps
#         0      59us        8  73 queues, 512 apps
#
# unmark
#         0    1.03us       33  5 queues, 4 apps, lazy
#         0    1.42us       23  73 queues, 64 apps, lazy
#
# withdraw
#         1    6.36us        9  5 queues, 8 apps
#         1    7.89us        8  21 queues, 128 apps
#         1      11us        8  73 queues, 512 apps
#         4    21.7us        9  5 queues, 8 apps
#         4      24us        8  21 queues, 128 apps
#         4    25.9us        8  73 queues, 512 apps
#        16    86.3us        9  5 queues, 8 apps
#        16    93.1us        8  21 queues, 128 apps
#        16      96us        8  73 queues, 512 apps
#        64     363us        9  5 queues, 8 apps
#        64     373us        8  21 queues, 128 apps
#        64     377us        8  73 queues, 512 apps
