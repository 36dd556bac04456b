// Package toy is a very small scheduler on which to try "rmbench locks test". It has one fault to find:
// Report formats its text while it holds the lock.
package toy

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Scheduler places tasks on nodes.
type Scheduler struct {
	mu    sync.Mutex
	tasks []int // on each node
}

// New returns a scheduler with so many empty nodes.
func New(nodes int) *Scheduler {
	return &Scheduler{tasks: make([]int, nodes)}
}

// Place puts a task on the node that has the fewest.
func (s *Scheduler) Place() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks[slices.Index(s.tasks, slices.Min(s.tasks))]++
}

// Report has a line for each node.
func (s *Scheduler) Report() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return format(s.tasks)
}

func format(tasks []int) string {
	var text strings.Builder
	for node, count := range tasks {
		fmt.Fprintf(&text, "node%d: %d tasks\n", node, count)
	}
	return text.String()
}
