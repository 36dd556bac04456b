package results

import (
	"fmt"

	"github.com/rmbench/rmbench/internal/study/words"
)

// noteCap says so where a bound on each heartbeat's grants kept the load from the scheduler. If it did in every run,
// that is the answer's cause, and otherwise a warning.
func (s *Study) noteCap(d *draft) {
	var bound string
	runs, capped := s.Runs(), 0
	for _, run := range runs {
		if run.Cap != "" {
			bound = run.Cap
			capped++
		}
	}
	switch capped {
	case 0:
	case len(runs):
		d.Details = append(words.NonEmpty(d.qualifier), d.Details...)
		d.qualifier = fmt.Sprintf("A cap, and not a lock, limits this load: asks wait beside free room, because grants are held to %s.", bound)
	default:
		d.warn("In %d of %d runs a cap, and not a lock, limited the load: grants were held to %s.", capped, len(runs), bound)
	}
}
