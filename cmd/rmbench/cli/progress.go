package cli

import (
	"io"

	"github.com/schollz/progressbar/v3"
)

// progress is a bar on a terminal, and nothing elsewhere. It draws only when told to, between measurements.
type progress struct {
	terminal io.Writer
	// estimate adds the time that is left.
	estimate bool
	bar      *progressbar.ProgressBar
}

// show ignores errors, since a bar that cannot be drawn must not end a measurement.
func (p *progress) show(done, total int, next string) {
	if p.terminal == nil {
		return
	}
	if p.bar == nil || p.bar.GetMax() != total || p.bar.IsFinished() { // a new stage
		p.clear()
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(16),
			progressbar.OptionShowCount(), progressbar.OptionShowDescriptionAtLineEnd(),
			progressbar.OptionSetPredictTime(p.estimate), progressbar.OptionSetElapsedTime(total > 1))
	}
	_ = p.bar.Set(done)
	p.bar.Describe(next)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
