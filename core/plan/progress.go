package plan

import "slices"

// progress is how far a reservation has come, in terms of the definition that is being placed.
type progress struct {
	// left is the containers of each stage that have not begun.
	left []int64
	// past is what has passed, and running the rest of the containers that are in force. They go on without a break.
	past, running []piece
	// stage is the last that has begun, or -1, and end the step at which all that has begun is over.
	stage int
	end   int64
}

// progressOf matches a booking's pieces, by the number of their stage, with a valid definition. What passed
// before that definition's arrival is no part of it. Containers that have ended stay ended, whatever their new duration.
func (p *Plan) progressOf(old []piece, d Definition, step int64) progress {
	pr := progress{left: make([]int64, len(d.Stages)), stage: -1, end: step}
	for i, s := range d.Stages {
		pr.left[i] = s.Count
	}
	arrival := p.stepsDown(d.Arrival)
	unbegun := make([]int64, len(d.Stages))
	for _, pc := range old {
		counts := pc.count > 0 && pc.stage < len(d.Stages)
		if pc.began >= step {
			if counts {
				unbegun[pc.stage] += pc.count
			}
			continue
		}
		passed := pc
		passed.to = min(pc.to, step)
		if !counts || arrival >= passed.to {
			passed.count = 0
			pr.past = append(pr.past, passed)
			continue
		}
		s := d.Stages[pc.stage]
		rest := piece{from: step, stage: pc.stage, began: max(pc.began, arrival)}
		rest.to = rest.began + p.stepsUp(s.Duration)
		rest.count = min(pr.left[pc.stage], (pc.count+s.Group-1)/s.Group*s.Group)
		pr.left[pc.stage] -= rest.count
		pr.stage = max(pr.stage, pc.stage)
		if pc.to >= step && rest.to > step && rest.count > 0 {
			passed.count = 0
			pr.running = append(pr.running, rest)
			pr.end = max(pr.end, rest.to)
		}
		pr.past = append(pr.past, passed)
	}
	pr.joinAdded(d, unbegun)
	pr.dropOvertaken(d.Order)
	return pr
}

// joinAdded lets the containers that an update adds to a stage in force join it for the time that it has left.
func (pr *progress) joinAdded(d Definition, unbegun []int64) {
	for i := range pr.running {
		rest := &pr.running[i]
		group := d.Stages[rest.stage].Group
		added := max(0, pr.left[rest.stage]-unbegun[rest.stage]) / group * group
		rest.count += added
		pr.left[rest.stage] -= added
	}
}

// dropOvertaken leaves out the stages whose turn has gone, because another has begun.
func (pr *progress) dropOvertaken(order Order) {
	if pr.stage < 0 || order == All {
		return
	}
	clear(pr.left[:pr.stage])
	if order == Any {
		clear(pr.left[pr.stage+1:])
	}
}

// isOver reports whether nothing is left to place.
func (pr *progress) isOver() bool {
	return len(pr.running) == 0 && !slices.ContainsFunc(pr.left, func(count int64) bool { return count > 0 })
}
