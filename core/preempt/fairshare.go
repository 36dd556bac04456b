package preempt

// claimant is a queue that gets between least and most of one resource, both whole numbers.
type claimant struct {
	queue               int32
	weight, least, most float64
}

// at returns the claimant's amount at a level, ignoring its bounds. The
// conversion forbids fused arithmetic, so that all processors agree.
func (c *claimant) at(level float64) float64 { return float64(level * c.weight) }

// fill hands out spare on top of what the claimants have at least, so that all
// who are not at a bound get the same amount for their weight. A claimant's last
// call of grant counts. It overwrites claimants, and returns what nobody wants.
//
// YARN approaches this level by offers to one queue at a time. Here each sweep
// tries the level that would be right if there were no bounds, and settles
// everybody on the side that misses by more; a few sweeps settle all. The sweeps
// avoid branches, which the processor could not predict.
func fill(claimants []claimant, spare float64, grant func(queue int32, amount int64)) float64 {
	pool, weight := max(spare, 0), 0.0
	for i := range claimants {
		pool, weight = pool+claimants[i].least, weight+claimants[i].weight
	}
	for len(claimants) > 0 {
		level := pool / weight
		var over, under float64
		for i := range claimants {
			c := &claimants[i]
			over += max(c.at(level)-c.most, 0)
			under += max(c.least-c.at(level), 0)
		}
		if over == 0 && under == 0 {
			spread(claimants, level, grant)
			return 0
		}
		unsettled := 0
		for _, c := range claimants {
			bound, miss := c.most, c.at(level)-c.most
			if over < under {
				bound, miss = c.least, c.least-c.at(level)
			}
			settled := 0
			if miss > 0 {
				settled = 1
			}
			grant(c.queue, int64(bound))
			pool -= bound * float64(settled)
			weight -= c.weight * float64(settled)
			claimants[unsettled] = c
			unsettled += 1 - settled
		}
		claimants = claimants[:unsettled]
	}
	return pool
}

// spread grants level times weight, carrying each rounding error to the next claimant so that the total is exact.
func spread(claimants []claimant, level float64, grant func(queue int32, amount int64)) {
	var due float64
	var given int64
	for _, c := range claimants {
		due += c.at(level)
		amount := min(max(int64(due+0.5)-given, int64(c.least)), int64(c.most))
		grant(c.queue, amount)
		given += amount
	}
}
