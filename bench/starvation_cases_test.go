package bench_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// amount is MiB and vcores. These tests share no arithmetic with the scheduler.
type amount [2]int

func (a amount) plus(b amount, times int) amount { return amount{a[0] + times*b[0], a[1] + times*b[1]} }
func (a amount) fits(b amount) bool              { return a[0] <= b[0] && a[1] <= b[1] }
func (a amount) String() string                  { return fmt.Sprintf("memory: %dMiB, vcores: %d", a[0], a[1]) }

func (a amount) scaled(by, rounding float64) amount {
	return amount{int(math.Floor(float64(a[0])*by + rounding)), int(math.Floor(float64(a[1])*by + rounding))}
}

type drawnQueue struct {
	path                     string
	parent                   *drawnQueue
	guarantee, maximum, used amount
	unpreemptable            bool
}

func (q *drawnQueue) contains(other *drawnQueue) bool {
	return other != nil && (q == other || q.contains(other.parent))
}

// drawnApp asks for one size only, so a line of the journal tells what was granted.
type drawnApp struct {
	name    string
	leaf    *drawnQueue
	size    amount
	only    int // its one host, or -1
	start   float64
	pending int
	running []int // on each node
}

// drawnCase is a random scenario, and its state as its journal is replayed.
type drawnCase struct {
	*rand.Rand
	yaml               strings.Builder
	nodes              []amount
	total              amount
	leaves             []*drawnQueue
	apps               []*drawnApp
	perRound, deadZone float64
}

func oneOf[T any](c *drawnCase, choices ...T) T { return choices[c.IntN(len(choices))] }

func (c *drawnCase) printf(format string, args ...any) { fmt.Fprintf(&c.yaml, format, args...) }

func drawCase(seed uint64, seconds int) *drawnCase {
	c := &drawnCase{Rand: rand.New(rand.NewPCG(seed, 0))}
	c.printf("duration: %ds\ncluster:\n  nodes:\n", seconds)
	for range 1 + c.IntN(5) {
		gib := oneOf(c, 4, 8, 8, 8, 12)
		node := amount{gib << 10, oneOf(c, gib, gib, 8)}
		c.nodes, c.total = append(c.nodes, node), c.total.plus(node, 1)
		c.printf("    - {%v}\n", node)
	}
	c.perRound, c.deadZone = oneOf(c, 0.1, 0.3, 1), oneOf(c, 0, 0.1)
	c.printf("preemption: {interval: %ds, kill-after: %ds, per-round: %v, dead-zone: %v, damping: %v}\nqueues: ",
		oneOf(c, 1, 3), oneOf(c, 3, 15, 15), c.perRound, c.deadZone, oneOf(c, 0.2, 1))
	c.drawChildren(&drawnQueue{path: "root", guarantee: c.total, maximum: c.total}, 1, 3)
	c.printf("\nevents:\n")
	late := oneOf(c, c.leaves...)
	for _, leaf := range c.leaves {
		if leaf == late || c.IntN(4) == 0 {
			c.drawLateApp(leaf)
			continue
		}
		for range oneOf(c, 0, 1, 1, 1, 2) {
			c.drawEarlyApp(leaf)
		}
	}
	return c
}

func (c *drawnCase) drawChildren(parent *drawnQueue, fraction float64, levels int) {
	c.printf("[")
	for i, percent := range oneOf(c, []int{50, 50}, []int{25, 75}, []int{90, 10}, []int{15, 60, 25}, []int{40, 30, 30}, []int{50, 50, 0}) {
		own, most := fraction*(float64(percent)/100), oneOf(c, 100, 100, max(percent, 10), (percent+100)/2)
		q := &drawnQueue{
			path: fmt.Sprintf("%s.q%d", parent.path, i), parent: parent,
			guarantee: c.total.scaled(own, 0.5), maximum: parent.maximum.scaled(float64(most)/100, 1e-6),
		}
		c.printf("{name: q%d, capacity: %d, max: %d, ", i, percent, most)
		if levels > 1 && own > 0.3 && c.IntN(2) == 0 {
			c.printf("queues: ")
			c.drawChildren(q, own, levels-1)
		} else {
			q.unpreemptable, c.leaves = c.IntN(8) == 0, append(c.leaves, q)
			c.printf("preemptable: %t, ordering: %s", !q.unpreemptable, oneOf(c, "fifo", "fair"))
		}
		c.printf("}, ")
	}
	c.printf("]")
}

// drawEarlyApp adds one that refills whatever it frees, or one that keeps what it gets.
func (c *drawnCase) drawEarlyApp(leaf *drawnQueue) {
	counts, runs := []int{oneOf(c, 1, 1+c.IntN(12), 40)}, []int{0}
	if c.IntN(2) == 0 {
		counts, runs = []int{2, 2, 5000}, []int{7, 11, oneOf(c, 5, 17, 40)}
	}
	c.drawApp(leaf, c.IntN(3), oneOf(c, 1, 1, 1, 2), counts, runs)
}

// drawLateApp adds one that finds the cluster in use. Mostly it asks for as much as its guarantee and a node allow,
// and at times for more containers than any guarantee holds.
func (c *drawnCase) drawLateApp(leaf *drawnQueue) {
	most := max(1, min(leaf.guarantee[0], oneOf(c, c.nodes...)[0])>>10)
	c.drawApp(leaf, 5+c.IntN(10), oneOf(c, most, most, 1+c.IntN(most), 1+c.IntN(8)), []int{oneOf(c, 1, 2, 3, 30)}, []int{oneOf(c, 0, 0, 20)})
}

// drawApp makes an ask for each count, with the running time in seconds beside it, or 0 for no end.
func (c *drawnCase) drawApp(leaf *drawnQueue, start, gib int, counts, runs []int) {
	app := &drawnApp{
		name: fmt.Sprint("app", len(c.apps)), leaf: leaf, size: amount{gib << 10, oneOf(c, gib, gib, 1, 2)},
		only: -1, start: float64(start), running: make([]int, len(c.nodes)),
	}
	c.apps = append(c.apps, app)
	var master, hosts string
	switch host := c.IntN(len(c.nodes)); c.IntN(8) {
	case 0, 1:
		app.only, hosts = host, fmt.Sprintf(", nodes: [node%d], relax: false", host)
	case 2:
		hosts = fmt.Sprintf(", nodes: [node%d]", host)
	case 3:
		app.pending, master = 1, fmt.Sprintf(", master: {%v}", app.size)
	}
	c.printf("  - {at: %ds, submit: {app: %s, queue: %s%s}}\n", start, app.name, leaf.path, master)
	for i, count := range counts {
		var run string
		if runs[i] > 0 {
			run = fmt.Sprintf(", run: %ds", runs[i])
		}
		app.pending += count
		c.printf("  - {at: %ds, ask: {app: %s, count: %d, %v%s%s}}\n", start, app.name, count, app.size, run, hosts)
	}
}
