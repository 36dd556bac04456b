package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
	"gonum.org/v1/plot/plotter"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// series is one figure of one strategy in one scenario, forecast or measured.
type series struct {
	scenario string
	strategy string
	unit     sample.Unit
	forecast bool
}

// samples has the values of each series, by the number of nodes.
type samples map[series]map[int][]float64

func read(paths []string) (samples, error) {
	all, files := samples{}, benchfmt.Files{Paths: paths}
	for files.Scan() {
		result, ok := files.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		keys := map[string]string{}
		_, parts := result.Name.Parts()
		for _, part := range parts {
			key, value, _ := strings.Cut(string(part[1:]), "=")
			keys[key] = value
		}
		nodes, err := strconv.Atoi(keys["nodes"])
		if err != nil {
			return nil, fmt.Errorf("%s has no number of nodes", result.Name)
		}
		for _, value := range result.Values {
			of := series{keys["scenario"], keys["strategy"], sample.Unit(value.Unit), keys["forecast-cores"] != ""}
			if all[of] == nil {
				all[of] = map[int][]float64{}
			}
			all[of][nodes] = append(all[of][nodes], value.Value)
		}
	}
	return all, files.Err()
}

func (all samples) medians(of series) (points plotter.XYs) {
	for _, nodes := range slices.Sorted(maps.Keys(all[of])) {
		values := benchmath.NewSample(all[of][nodes], &benchmath.DefaultThresholds)
		points = append(points, plotter.XY{X: float64(nodes), Y: benchmath.AssumeNothing.Summary(values, 0.95).Center})
	}
	return points
}

func (all samples) runs(of series) (points plotter.XYs) {
	for _, nodes := range slices.Sorted(maps.Keys(all[of])) {
		for _, value := range all[of][nodes] {
			points = append(points, plotter.XY{X: float64(nodes), Y: value})
		}
	}
	return points
}
