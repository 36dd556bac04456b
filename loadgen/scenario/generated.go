package scenario

import (
	"strconv"
	"time"
)

const maxGrowth = 2

// readGenerated reads the sections that describe load by its shape.
func (sc *Scenario) readGenerated(file, cluster section, tree queueTree) {
	workloads := file.get("workloads").list()
	if len(workloads) > MaxWorkloads {
		file.get("workloads").fail("the list passes the limit of %d workloads", MaxWorkloads)
		return
	}
	taken := map[string]bool{}
	for i, item := range workloads {
		workload := sc.readWorkload(item, "workload"+strconv.Itoa(i), tree)
		if taken[workload.Name] {
			item.fail("two workloads are called %q", workload.Name)
		}
		taken[workload.Name] = true
		sc.Workloads = append(sc.Workloads, workload)
	}
	if v := file.get("reservations"); v.present() {
		s := v.section("queues", "active", "growth", "users", "share", "memory", "vcores", "duration", "bursts")
		sc.Reservations = &Reservations{
			Queues:   tree.leaves(s.get("queues"), true),
			Active:   s.need("active").integer(1, 1, MaxCount),
			Growth:   s.get("growth").number(1, 0, maxGrowth),
			Users:    s.get("users").integer(1, 1, MaxCount),
			Share:    s.get("share").fraction(0.5),
			Size:     readSize(s),
			Duration: s.need("duration").duration(0, MinPeriod),
			Bursts:   readBursts(s.get("bursts")),
		}
	}
	readers := file.get("readers").section("queue-reports", "queue-summaries", "cluster-reports", "goroutines", "growth")
	sc.Readers = Readers{
		QueueReports: readRate(readers.get("queue-reports")), ClusterReports: readRate(readers.get("cluster-reports")),
		QueueSummaries: readRate(readers.get("queue-summaries")),
		Goroutines:     readers.get("goroutines").integer(1, 1, MaxGoroutines),
		Growth:         readers.get("growth").number(1, 0, maxGrowth),
	}
	churn := file.get("churn").section("removals", "resizes", "downtime")
	sc.Churn = Churn{readRate(churn.get("removals")), readRate(churn.get("resizes")), churn.get("downtime").duration(time.Second, MinPeriod)}
	if v := file.get("burst"); v.present() {
		s := v.section("queues", "apps", "asks-per-node", "requests", "memory", "vcores")
		queues := tree.leaves(s.get("queues"), false)
		sc.Burst = &Burst{
			Queues:      queues,
			Apps:        s.get("apps").integer(len(queues), 1, MaxCount),
			AsksPerNode: s.get("asks-per-node").integer(1, 1, MaxCount),
			Size:        readSize(s),
			Merged:      s.get("requests").either(false, "separate", "merged"),
			KeepsPoll:   cluster.get("poll").present(),
			Callers:     cluster.get("callers").integer(1, 1, MaxGoroutines),
		}
	}
}

func readRate(v value) float64 {
	rate := v.number(0, 0, MaxRate)
	if rate > 0 && rate < minRate {
		v.expected("0, or a rate of at least 0.001 a second")
	}
	return rate
}
