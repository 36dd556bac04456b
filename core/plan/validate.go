package plan

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/resource"
)

func (d Definition) equal(e Definition) bool {
	return d.ID == e.ID && d.User == e.User && d.Arrival == e.Arrival && d.Deadline == e.Deadline &&
		d.Order == e.Order && slices.Equal(d.Stages, e.Stages)
}

func (d Definition) hasGangs() bool {
	return slices.ContainsFunc(d.Stages, func(s Stage) bool { return s.Gang > 1 })
}

func (o Order) sequential() bool { return o == InOrder || o == InOrderNoGap }

// validate checks d without looking at other bookings, and returns the steps [from, to) that it may use.
func (p *Plan) validate(now time.Duration, d Definition) (from, to int64, err error) {
	switch {
	case d.Order > InOrderNoGap:
		return 0, 0, fmt.Errorf("its order %d is unknown", d.Order)
	case len(d.Stages) == 0:
		return 0, 0, errors.New("it has no stages")
	case len(d.Stages) > maxPieces:
		return 0, 0, fmt.Errorf("it has %d stages, and the limit is %d", len(d.Stages), maxPieces)
	case d.Deadline <= now:
		return 0, 0, fmt.Errorf("its deadline, %v, has passed", d.Deadline)
	}
	from, to = p.stepAt(now), p.stepsDown(d.Deadline)
	if d.Arrival > now {
		from = max(from, p.stepsUp(d.Arrival))
	}
	var needed int64
	for i, s := range d.Stages {
		if err := s.validate(); err != nil {
			return 0, 0, fmt.Errorf("stage %d %w", i+1, err)
		}
		if d.Order == Any {
			continue
		}
		if s.Gang > howMany(s.Size, p.capacity) {
			return 0, 0, fmt.Errorf("stage %d has a gang of %d times %v, more than the plan's capacity of %v", i+1, s.Gang, s.Size, p.capacity)
		}
		if !d.Order.sequential() {
			needed = 0
		}
		needed += p.stepsUp(s.Duration)
		if needed > to-from {
			return 0, 0, fmt.Errorf("the window from arrival to deadline, %v in whole steps of %v, is too short for stage %d",
				p.timeOf(max(to-from, 0)), p.policy.Step, i+1)
		}
	}
	return from, to, nil
}

func (s Stage) validate() error {
	switch {
	case s.Count < 1:
		return fmt.Errorf("has a count of %d; expected at least 1", s.Count)
	case s.Gang < 1:
		return fmt.Errorf("has a gang size of %d; expected at least 1", s.Gang)
	case s.Count%s.Gang != 0:
		return fmt.Errorf("has a count of %d; expected a multiple of its gang size, %d", s.Count, s.Gang)
	case s.Duration <= 0:
		return fmt.Errorf("has a duration of %v; expected more than zero", s.Duration)
	case s.Size.Memory < 1 || s.Size.VCores < 0:
		return fmt.Errorf("has containers of %v; expected some memory and no negative vcores", s.Size)
	}
	return nil
}

// howMany returns how often a valid size fits in room. Dividing, where multiplying could overflow, makes any count safe.
func howMany(size, room resource.Amount) int64 {
	if !size.Fits(room) {
		return 0
	}
	if size.VCores == 0 {
		return room.Memory / size.Memory
	}
	return min(room.Memory/size.Memory, room.VCores/size.VCores)
}
