package loadgen

import (
	"cmp"
	"errors"

	"github.com/rmbench/rmbench/internal/scenario"
)

// loader puts one scenario together from the files that the flags name.
type loader struct {
	Inputs
	warnings []string
}

func (l *loader) describe() (*scenario.Scenario, error) {
	if l.Queues+l.Trace+l.Topology != "" {
		return nil, errors.New("--queues, --trace and --topology are not read yet")
	}
	file, err := readScenarioFile(cmp.Or(l.Scenario, defaultScenario))
	if err != nil {
		return nil, err
	}
	return scenario.Overrides{NodeCount: l.Nodes, Reservations: l.Reservations}.Parse(file.name, file.data)
}
