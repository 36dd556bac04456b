package strategies

import "github.com/rmbench/rmbench/locking"

// hadoop takes the scheduler's lock as Hadoop 3.5.0's CapacityScheduler does. A heartbeat reads it for the node's
// completions, and then writes it to search and commit. Commits, kills and changes of membership write it too.
// Applications' calls, reports, admissions and the preemption scan do not take it here, and rely on a read-write lock
// for each object and on concurrent maps. Preemption events go through the scheduler's queue.
//
// The central dispatcher writes the lock for each submission. The lock is unfair, so a plan step, which takes it once
// for each reservation, keeps everyone else out from start to end.
//
// One rule is left out: Hadoop's admission runs a whole plan step if the reservation's arrival is within one step.
var hadoop = locking.Strategy{
	Name:      "hadoop",
	Summary:   "the locks of Hadoop 3.5.0: placing containers writes the scheduler lock, and calls skip it",
	PreemptOn: locking.OnScheduler,
	OnRequest: true,
	NewLock: func(class locking.Class) locking.Locker {
		if class == locking.Scheduler {
			return newUnfairLock()
		}
		return rwlock.NewLock(class)
	},
	NewMap: newConcurrentMap,
	SchedulerAccess: map[locking.Op]locking.Access{
		locking.OpGrant:  locking.Exclusive, // nodeUpdate's second half, and ResourceCommitterService
		locking.OpKill:   locking.Exclusive, // markContainerForKillable
		locking.OpUnmark: locking.Exclusive, // markContainerForNonKillable
		locking.OpAccept: locking.Exclusive, // checkAndGetApplicationLifetime

		locking.OpPropose:       locking.Unlocked, // an asynchronous search
		locking.OpAsk:           locking.Unlocked, // allocate, like the next three
		locking.OpWithdraw:      locking.Unlocked,
		locking.OpRelease:       locking.Unlocked,
		locking.OpCollect:       locking.Unlocked,
		locking.OpScan:          locking.Unlocked,
		locking.OpMark:          locking.Unlocked,
		locking.OpReserve:       locking.Unlocked,
		locking.OpQueueReport:   locking.Unlocked, // getQueueInfo, like the next
		locking.OpClusterReport: locking.Unlocked,
	},
}
