package decide

import (
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// MuchStolen is a share of a core. It is well above the 1% of a window that can set a p99, since the kernel counts coarsely.
const MuchStolen = 0.05

// Noise is what the machine did to a study's runs.
type Noise struct {
	Others OtherLoad
	// Robbed counts the runs from which the host took over MuchStolen. It is zero if they are under a tenth.
	Robbed int
	// TooFewCores says that GOMAXPROCS was above the machine's cores.
	TooFewCores bool
}

func noiseOf(study *folder.Study) (noise Noise) {
	for _, run := range study.Runs() {
		noise.Others.add(run)
		if run.Metrics[sample.Stolen] > MuchStolen {
			noise.Robbed++
		}
	}
	if 10*noise.Robbed < noise.Others.Of {
		noise.Robbed = 0
	}
	m := study.Machine
	noise.TooFewCores = !study.IsForecast() && m.Cores > 0 && slices.Max(append([]int{m.Procs}, study.Axes.Procs...)) > m.Cores
	return noise
}

// OtherLoad is what other processes took from some runs.
type OtherLoad struct {
	Disturbed, Of int
	// Cores is the mean over the disturbed runs.
	Cores float64
}

func (l *OtherLoad) add(run *sample.Sample) {
	l.Of++
	if run.Disturbed() {
		l.Disturbed++
		l.Cores += (run.Metrics[sample.OtherCPU] - l.Cores) / float64(l.Disturbed)
	}
}

func disturbance(runs []sample.Sample) (load OtherLoad) {
	for i := range runs {
		load.add(&runs[i])
	}
	return load
}

// spoils holds for a quarter of the runs, which is enough to move a median's interval.
func (l OtherLoad) spoils() bool { return l.Disturbed > 0 && 4*l.Disturbed >= l.Of }
