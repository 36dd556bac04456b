package preempt

// claimant is a queue that gets between least and most of one resource, both whole numbers.
type claimant struct {
	queue               int32
	weight, least, most float64
}

// fill hands out spare on top of what the claimants have at least, so that all
// who are not at a bound get the same amount for their weight. It calls grant
// once for each, overwrites claimants, and returns what nobody wants.
//
// YARN approaches this level by offers to one queue at a time. Here each sweep
// tries the level that would be right if there were no bounds, and settles
// everybody on the side that misses by more; a few sweeps settle all.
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
			if even := level * c.weight; even > c.most {
				over += even - c.most
			} else if even < c.least {
				under += c.least - even
			}
		}
		if over == 0 && under == 0 {
			spread(claimants, level, grant)
			return 0
		}
		open := claimants[:0]
		for _, c := range claimants {
			amount := c.least
			switch even := level * c.weight; {
			case over >= under && even >= c.most:
				amount = c.most
			case over >= under || even > c.least:
				open = append(open, c)
				continue
			}
			grant(c.queue, int64(amount))
			pool, weight = pool-amount, weight-c.weight
		}
		claimants = open
	}
	return pool
}

// spread grants level times weight, carrying each rounding error to the next claimant so that the total is exact.
func spread(claimants []claimant, level float64, grant func(queue int32, amount int64)) {
	var due float64
	var given int64
	for _, c := range claimants {
		due += level * c.weight
		amount := min(max(int64(due+0.5)-given, int64(c.least)), int64(c.most))
		grant(c.queue, amount)
		given += amount
	}
}
