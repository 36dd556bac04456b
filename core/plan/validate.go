package plan

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

func (d Definition) equal(e Definition) bool {
	return d.ID == e.ID && d.User == e.User && d.Arrival == e.Arrival && d.Deadline == e.Deadline &&
		d.Order == e.Order && slices.Equal(d.Stages, e.Stages)
}

func (d Definition) hasGroups() bool {
	return slices.ContainsFunc(d.Stages, func(s Stage) bool { return s.Group > 1 })
}

func (o Order) sequential() bool { return o == InOrder || o == InOrderNoGap }

// validate checks d without looking at any booking.
func (p *Plan) validate(now time.Duration, d Definition) error {
	switch {
	case d.Order > InOrderNoGap:
		return fmt.Errorf("its order %d is unknown", d.Order)
	case len(d.Stages) == 0:
		return errors.New("it has no stages")
	case len(d.Stages) > maxPieces:
		return fmt.Errorf("it has %d stages, and the limit is %d", len(d.Stages), maxPieces)
	case d.Deadline <= now:
		return fmt.Errorf("its deadline, %v, has passed", d.Deadline)
	}
	for i, s := range d.Stages {
		if err := s.validate(); err != nil {
			return fmt.Errorf("stage %d %w", i+1, err)
		}
		if d.Order != Any && s.Group > s.Size.TimesIn(p.capacity) {
			return fmt.Errorf("stage %d has a gang of %d times %v, more than the plan's capacity of %v", i+1, s.Group, s.Size, p.capacity)
		}
	}
	return nil
}

// windowFor returns the steps [from, to) that the rest of d may use, unless they are too few.
func (p *Plan) windowFor(now time.Duration, d Definition, pr *progress) (from, to int64, err error) {
	from, to = p.stepAt(now), p.stepsDown(d.Deadline)
	if d.Arrival > now {
		from = max(from, p.stepsUp(d.Arrival))
	}
	for _, pc := range pr.running {
		if pc.to > to {
			return 0, 0, fmt.Errorf("stage %d began at %v, so it would end at %v, after the deadline", pc.stage+1, p.timeOf(pc.began), p.timeOf(pc.to))
		}
	}
	start := "arrival"
	if p.stepsDown(d.Arrival) < p.stepAt(now) {
		start = "now"
	}
	var needed int64
	for i, s := range d.Stages {
		if d.Order == Any || pr.left[i] == 0 {
			continue
		}
		if !d.Order.sequential() {
			needed = 0
		}
		needed += p.stepsUp(s.Duration)
		if needed > to-from {
			return 0, 0, fmt.Errorf("the window from %s to deadline, %v in whole steps of %v, is too short for stage %d",
				start, p.timeOf(max(to-from, 0)), p.policy.Step, i+1)
		}
	}
	return from, to, nil
}

func (s Stage) validate() error {
	switch {
	case s.Count < 1:
		return fmt.Errorf("has a count of %d; expected at least 1", s.Count)
	case s.Group < 1:
		return fmt.Errorf("has a gang size of %d; expected at least 1", s.Group)
	case s.Count%s.Group != 0:
		return fmt.Errorf("has a count of %d; expected a multiple of its gang size, %d", s.Count, s.Group)
	case s.Duration <= 0:
		return fmt.Errorf("has a duration of %v; expected more than zero", s.Duration)
	case s.Size.Memory < 1 || s.Size.VCores < 0:
		return fmt.Errorf("has containers of %v; expected some memory and no negative vcores", s.Size)
	}
	return nil
}
