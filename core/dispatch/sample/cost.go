package sample

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// CostModel is the costs that a run paid, and where they came from.
type CostModel struct {
	// Name is a built-in model's name, a file's path, the scenario that declared it, or --cost.
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Source is measured, published or fitted, or declared where the user did not say.
	Source string `json:"source"`
	// Asleep says that CPU costs were paid off the core, in place of cores that the machine lacks.
	Asleep bool   `json:"asleep,omitempty"`
	Costs  []Cost `json:"costs"`
	// Pause is how long the collector stops everything, after each PauseEvery of CPU costs. Both are in seconds.
	Pause      float64 `json:"pause,omitempty"`
	PauseEvery float64 `json:"pauseEvery,omitempty"`
	// WakeUp and LockTransfer are what a forecast charged, in seconds.
	WakeUp       float64 `json:"wakeUp,omitempty"`
	LockTransfer float64 `json:"lockTransfer,omitempty"`
}

// Cost is that of one operation, in seconds.
type Cost struct {
	Op    string  `json:"op"`
	CPU   float64 `json:"cpu,omitempty"`
	Block float64 `json:"block,omitempty"`
	Each  float64 `json:"each,omitempty"`
	By    []Curve `json:"by,omitempty"`
	Under string  `json:"under"`
	// Moved says that Under is not the operation's default.
	Moved bool `json:"moved,omitempty"`
}

// Curve is the part of a cost that grows with one count.
type Curve struct {
	Count  string       `json:"count"`
	Points []CurvePoint `json:"points"`
}

// CurvePoint is the CPU time at one value of a count, in seconds.
type CurvePoint struct {
	At  int     `json:"at"`
	CPU float64 `json:"cpu"`
}

// String reads like "queues:16=15µs/256=92µs".
func (c Curve) String() string {
	var points []string
	for _, p := range c.Points {
		points = append(points, fmt.Sprintf("%d=%s", p.At, Exact(p.CPU)))
	}
	return c.Count + ":" + strings.Join(points, "/")
}

// Exact writes a time in full, as a flag takes it.
func Exact(seconds float64) string {
	return time.Duration(math.Round(seconds * float64(time.Second))).String()
}

// String reads like "yarn (measured)" or "yarn-4198 (fitted; CPU paid asleep)".
func (m *CostModel) String() string {
	label := m.Source
	if m.Asleep {
		label += "; CPU paid asleep"
	}
	return fmt.Sprintf("%s (%s)", m.Name, label)
}

// String reads like "kill=200µs", as the --cost flag takes it, or "submit=200µs+block:2ms+each:1µs@queue".
func (c Cost) String() string {
	text := c.Op + "=" + Exact(c.CPU)
	if c.Block > 0 {
		text += "+block:" + Exact(c.Block)
	}
	if c.Each > 0 {
		text += "+each:" + Exact(c.Each)
	}
	for _, curve := range c.By {
		text += "+" + curve.String()
	}
	if c.Moved {
		text += "@" + c.Under
	}
	return text
}

// List has the costs by name, with commas between them.
func (m *CostModel) List() string {
	var costs []string
	for _, cost := range m.Costs {
		costs = append(costs, cost.String())
	}
	if m.Pause > 0 {
		costs = append(costs, "collector="+Exact(m.Pause)+"/"+Exact(m.PauseEvery))
	}
	slices.Sort(costs)
	return strings.Join(costs, ",")
}
