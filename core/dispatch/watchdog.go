package dispatch

import "fmt"

// The watchdog counts its own checks, not time, so a process that was suspended does not look hung.
const checksPerTimeout = 20

// supervise returns when the group has ended, or one of its operations has hung.
func (g *group) supervise() {
	seen, unchanged := make([]uint64, len(g.goroutines)), make([]int, len(g.goroutines))
	var paid uint64
	for {
		g.watchdog.Sleep(g.Patience / checksPerTimeout)
		if g.running.Load() == 0 {
			return
		}
		// An operation may honestly wait behind any amount of declared cost.
		if payments, paying := g.payments(); paying || payments != paid {
			paid = payments
			continue
		}
		for i, m := range g.goroutines {
			if operation := m.operation.Load(); operation == idling || operation != seen[i] {
				seen[i], unchanged[i] = operation, 0
				continue
			}
			unchanged[i]++
			if unchanged[i] == checksPerTimeout {
				g.stopFor(fmt.Errorf("deadlock: the %s goroutine has made no progress for %v\n%s", m.role, g.Patience, g.Kit.Holders()))
				return
			}
		}
	}
}

func (g *group) payments() (sum uint64, underWay bool) {
	for _, m := range g.goroutines {
		count := m.payments.Load()
		sum += count
		underWay = underWay || count%2 == 1
	}
	return sum, underWay
}
