// Package decide says what a study shows: who beat whom, and why a doubt remains. It has the statistics, and
// its result is a typed [Decision], with no words. Package report makes every sentence, cell and colour from that.
package decide

import (
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// Decision is what a study shows.
type Decision struct {
	Metric sample.Unit
	// Ruling is that of the last table, of the searches, or of the changes.
	Ruling
	// Tables has one for each point of a comparison. A single run has one too, with one row.
	Tables []Table
	// Scalings and Reaches follow each strategy over a sweep of forecast cores, and over one of nodes.
	Scalings []Scaling
	Reaches  []Reach
	// Sizes has one for each search of a capacity study.
	Sizes []Size
	// Noise is what the machine did to the runs, whatever the outcome.
	Noise Noise
}

// Of decides a study.
func Of(study *folder.Study) Decision {
	d := Decision{Metric: study.Parameters.Metric, Noise: noiseOf(study)}
	switch {
	case study.Advice != nil:
		d.Metric, d.Ruling = folder.VaryNodes.Unit(), ruleOnAdvice(study.Advice)
	case len(study.Searches) > 0:
		d.Metric, d.Sizes = study.Searches[0].Vary.Unit(), sizes(study.Searches)
		d.Ruling = ruleOnSearches(study.Searches)
	default:
		d.Tables = tables(study)
		d.Ruling, d.Scalings = d.Last().Ruling, scalings(d.Tables)
		if len(study.Axes.Nodes) > 0 && !study.Parameters.ClosedLoop {
			d.Reaches = reaches(d.Tables)
		}
	}
	return d
}

// Last is the table that the ruling of a comparison is about.
func (d Decision) Last() Table { return d.Tables[len(d.Tables)-1] }

// Point is where in a sweep the ruling holds.
func (d Decision) Point() folder.Point {
	if len(d.Tables) == 0 {
		return folder.Point{}
	}
	return d.Last().Point
}

// Focus is the table to look into: the last of those in which the most strategies have a result.
// It passes over one in which all are overloaded, where lag only measures the length of the run.
func (d Decision) Focus() Table {
	best := d.Tables[0]
	for _, table := range d.Tables {
		more := len(table.Ranked()) - len(best.Ranked())
		if more > 0 || more == 0 && (best.AllOverloaded() || !table.AllOverloaded()) {
			best = table
		}
	}
	return best
}
