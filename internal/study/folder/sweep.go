package folder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// Axes are the values that a comparison sweeps. An axis that is not swept is empty.
type Axes struct {
	Nodes         []int `json:"nodes,omitempty"`
	Workers       []int `json:"workers,omitempty"`
	Procs         []int `json:"gomaxprocs,omitempty"`
	ForecastCores []int `json:"forecastCores,omitempty"`
}

// Point is one combination of swept values. An axis that is not swept is zero.
type Point struct {
	Nodes         int `json:"nodes,omitempty"`
	Workers       int `json:"workers,omitempty"`
	Procs         int `json:"gomaxprocs,omitempty"`
	ForecastCores int `json:"forecastCores,omitempty"`
}

// Points returns every combination of the axes. Without a sweep that is the zero Point alone.
func (a Axes) Points() []Point {
	var points []Point
	for _, nodes := range orZero(a.Nodes) {
		for _, workers := range orZero(a.Workers) {
			for _, procs := range orZero(a.Procs) {
				for _, cores := range orZero(a.ForecastCores) {
					points = append(points, Point{nodes, workers, procs, cores})
				}
			}
		}
	}
	return points
}

func orZero(axis []int) []int {
	if len(axis) == 0 {
		return []int{0}
	}
	return axis
}

// String reads like "nodes=256 workers=2", and is empty for the zero Point.
func (p Point) String() string { return strings.Join(p.keys(), " ") }

func (p Point) keys() []string {
	var keys []string
	for _, axis := range p.Axes() {
		keys = append(keys, fmt.Sprintf("%s=%d", axis, axis.At(p)))
	}
	return keys
}

func (p Point) holds(s *sample.Sample) bool {
	return (p.Nodes == 0 || p.Nodes == s.Nodes) &&
		(p.Workers == 0 || p.Workers == s.Workers) &&
		(p.Procs == 0 || p.Procs == s.Procs) &&
		(p.ForecastCores == 0 || p.ForecastCores == s.ForecastCores)
}

// Validate refuses a sweep with more than maxPoints combinations.
func (a Axes) Validate() error {
	points := 1
	for _, axis := range [][]int{a.Nodes, a.Workers, a.Procs, a.ForecastCores} {
		points *= max(len(axis), 1)
		if points > maxPoints {
			return fmt.Errorf("the sweep has more than the limit of %d combinations", maxPoints)
		}
	}
	return nil
}

// Axis is one thing that a comparison can sweep. Its value is the flag that sweeps it.
type Axis string

// The axes.
const (
	NodesAxis   Axis = "nodes"
	WorkersAxis Axis = "workers"
	ProcsAxis   Axis = "procs"
	CoresAxis   Axis = "forecast-cores"
)

// Axes returns those on which the point has a value.
func (p Point) Axes() []Axis {
	return slices.DeleteFunc([]Axis{NodesAxis, WorkersAxis, ProcsAxis, CoresAxis}, func(a Axis) bool { return a.At(p) == 0 })
}

func (a Axis) field(p *Point) *int {
	switch a {
	case NodesAxis:
		return &p.Nodes
	case WorkersAxis:
		return &p.Workers
	case ProcsAxis:
		return &p.Procs
	}
	return &p.ForecastCores
}

// At is a point's value on the axis.
func (a Axis) At(p Point) int { return *a.field(&p) }

// Others is a point without its value on the axis.
func (a Axis) Others(p Point) Point {
	*a.field(&p) = 0
	return p
}
