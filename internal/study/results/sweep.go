package results

import (
	"fmt"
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
	for _, axis := range []struct {
		name  string
		value int
	}{{"nodes", p.Nodes}, {"workers", p.Workers}, {"procs", p.Procs}, {"forecast-cores", p.ForecastCores}} {
		if axis.value != 0 {
			keys = append(keys, fmt.Sprintf("%s=%d", axis.name, axis.value))
		}
	}
	return keys
}

func (p Point) holds(s *sample.Sample) bool {
	return (p.Nodes == 0 || p.Nodes == s.Nodes) &&
		(p.Workers == 0 || p.Workers == s.Workers) &&
		(p.Procs == 0 || p.Procs == s.Procs) &&
		(p.ForecastCores == 0 || p.ForecastCores == s.ForecastCores)
}

// Validate refuses a sweep with more than MaxPoints combinations.
func (a Axes) Validate() error {
	points := 1
	for _, axis := range [][]int{a.Nodes, a.Workers, a.Procs, a.ForecastCores} {
		if points *= max(len(axis), 1); points > MaxPoints {
			return fmt.Errorf("the sweep has more than the limit of %d combinations", MaxPoints)
		}
	}
	return nil
}
