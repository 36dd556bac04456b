package main

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

var (
	realHadoop = curve{"real-hadoop", vermilion, nil} // the probe's name for it
	model      = curve{"hadoop", blue, []vg.Length{6, 3}}
)

// hadoopPicture has a row for each load. Each point is a measured run, and the lines join the medians.
func hadoopPicture(all samples) (rows [][]*plot.Plot) {
	for _, scenario := range []string{defaultScenario, "many-tenants"} {
		rows = append(rows, []*plot.Plot{
			hadoopPanel(all, scenario, sample.P99Lag, "the central dispatcher"),
			hadoopPanel(all, scenario, sample.P99SchedLag, "the scheduler's event queue"),
		})
	}
	rows[0][0].Legend.Add("Hadoop 3.5.0", realHadoop.line(nil))
	rows[0][0].Legend.Add("rmbench: hadoop, with yarn-jvm", model.line(nil))
	return rows
}

func hadoopPanel(all samples, scenario string, unit sample.Unit, place string) *plot.Plot {
	p := newPanel(scenario+": p99 lag of "+place, 1e-3, 5)
	for _, c := range []curve{realHadoop, model} {
		of := series{scenario, c.strategy, unit, false}
		p.Add(c.line(all.medians(of)), scatter(all.runs(of), measuredGlyph, c.color))
	}
	return p
}
