package model

import (
	"errors"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
)

// queue is a configured queue.
type queue struct {
	path                  string
	config                core.QueueConfig
	absolute, absoluteMax amount
	parent                *queue
	children              []*queue

	// These include the queues below.
	used, preemptedAmount amount
	preempted             int64

	// Leaves only.
	running, pending, holds int64
	booked                  amount
	stepped                 int64 // the clock when its latest plan step began
	users                   map[string]*user
	admissions              map[plan.ID]int
	admittedInStep          map[plan.ID]bool // since that step began
	reservations            map[plan.ID]*reservation
}

func (m *Model) addQueue(parent *queue, config core.QueueConfig, memoryOnly bool) {
	q := &queue{
		path: config.Name, config: config, parent: parent,
		absolute: amountOf(config.Absolute), absoluteMax: amountOf(config.AbsoluteMax),
		users: map[string]*user{}, admissions: map[plan.ID]int{}, admittedInStep: map[plan.ID]bool{},
		reservations: map[plan.ID]*reservation{},
	}
	if memoryOnly {
		q.absolute.vcores, q.absoluteMax.vcores = 0, 0
	}
	if parent != nil {
		q.path = parent.path + "." + q.path
		parent.children = append(parent.children, q)
	}
	m.queues = append(m.queues, q)
	m.byPath[q.path] = q
	for _, child := range config.Children {
		m.addQueue(q, child, memoryOnly)
	}
}

// hasMaximum is false for a queue that only the nodes and its ancestors bound.
// Such a queue may pass the cluster's size, while a shrunken node still runs too much.
func (q *queue) hasMaximum() bool {
	return q.config.Max < 1 || q.absoluteMax != amount{} || q.config.VCores != nil && q.config.VCores.Max < 1
}

func (q *queue) maximum(cluster amount) amount {
	if q.parent == nil {
		return cluster
	}
	most := q.parent.maximum(cluster)
	down := func(n int64, f float64) int64 { return roundDown(n, min(f, 1)) }
	if q.config.VCores != nil && q.absoluteMax.vcores == 0 {
		most.vcores = down(most.vcores, q.config.VCores.Max)
	} else if q.absoluteMax == (amount{}) {
		most.vcores = down(most.vcores, q.config.Max)
	}
	if q.absoluteMax == (amount{}) {
		return amount{down(most.memory, q.config.Max), most.vcores}
	}
	most.memory = min(most.memory, q.absoluteMax.memory)
	if q.absoluteMax.vcores > 0 {
		most.vcores = min(most.vcores, q.absoluteMax.vcores)
	}
	return most
}

// fraction is the queue's share of the cluster, or 0 at or below an absolute guarantee or one with its own share of vcores.
func (q *queue) fraction() float64 {
	switch {
	case q.parent == nil:
		return 1
	case q.absolute != amount{}, q.config.VCores != nil:
		return 0
	}
	return q.parent.fraction() * q.config.Share
}

func (q *queue) guarantee(cluster amount) amount {
	if f := q.fraction(); f > 0 {
		return scale(cluster, f)
	}
	whole := q.parent.guarantee(cluster)
	own := q.partOf(whole)
	if q.config.VCores != nil && q.absolute.vcores == 0 {
		own.vcores = scale(whole, q.config.VCores.Share).vcores
	}
	return own
}

// partOf divides the parent's guarantee, but for a separate share of vcores.
func (q *queue) partOf(whole amount) amount {
	if q.absolute == (amount{}) {
		return scale(whole, q.config.Share)
	}
	// Absolute guarantees shrink together when their parent cannot meet them all.
	var promised amount
	for _, sibling := range q.parent.children {
		promised = promised.plus(sibling.absolute)
	}
	own := scale(q.absolute, 1/max(1, ratio(promised.memory, whole.memory), ratio(promised.vcores, whole.vcores)))
	own = amount{min(own.memory, whole.memory), min(own.vcores, whole.vcores)}
	if q.absolute.vcores == 0 {
		own.vcores = scale(whole, ratio(own.memory, whole.memory)).vcores
	}
	return own
}

func scale(a amount, f float64) amount {
	nearest := func(n int64) int64 { return int64(min(float64(n)*f+0.5, beyondAnyCluster)) }
	return amount{nearest(a.memory), nearest(a.vcores)}
}

// roundDown forgives the error in a fraction such as 0.29.
func roundDown(n int64, f float64) int64 { return int64(min(float64(n)*f+1e-6, beyondAnyCluster)) }

func ratio(part, whole int64) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func (q *queue) compare(got core.Status, cluster amount) error {
	if got.Queue != q.path {
		return broken(ruleCounters, "the scheduler lists queue %s in the place of %s", got.Queue, q.path)
	}
	return errors.Join(
		same(q, "guarantee", amountOf(got.Guarantee), q.guarantee(cluster)),
		same(q, "resources used", amountOf(got.Used), q.used),
		same(q, "containers running", got.Running, q.running),
		same(q, "containers pending", got.Pending, q.pending),
		same(q, "holds", got.Holds, q.holds),
		same(q, "containers preempted", got.Preempted, q.preempted),
		same(q, "resources preempted", amountOf(got.PreemptedAmount), q.preemptedAmount),
	)
}

func same[T comparable](q *queue, what string, counted, replayed T) error {
	if counted == replayed {
		return nil
	}
	return broken(ruleCounters, "queue %s, %s: the scheduler has %v, and its events give %v", q.path, what, counted, replayed)
}
