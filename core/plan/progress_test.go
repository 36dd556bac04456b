package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// followUpdates is follow, with the given updates of r at the start of their seconds. It returns the last one's error.
func followUpdates(t require.TestingT, p *Plan, seconds int, updates map[int]Definition) (history []int64, err error) {
	var current int64
	for i := range seconds {
		if d, due := updates[i]; due {
			err = p.Update(time.Duration(i)*sec, d)
		}
		for _, c := range p.Advance(time.Duration(i)*sec, nil) {
			if c.ID == "r" {
				current = c.Amount.Memory / 1024
			}
		}
		require.NoError(t, p.Audit())
		history = append(history, current)
	}
	return history, err
}

func TestUpdatingAReservationThatHasBegun(t *testing.T) {
	one := define("r", 0, 4, All, stage(2, 1, 4))
	two := func(order Order) Definition { return define("r", 0, 5, order, stage(1, 1, 3), stage(2, 1, 2)) }
	unchanged := []int64{2, 2, 2, 2, 0, 0, 0, 0}
	// The plan holds 10, of which 7 are taken in second 7. The update comes at 2 s.
	for name, tc := range map[string]struct {
		before, after Definition
		want          []int64
		reason        string
	}{
		"the same":                {one, one, unchanged, ""},
		"longer":                  {one, define("r", 0, 6, All, stage(2, 1, 6)), []int64{2, 2, 2, 2, 2, 2, 0, 0}, ""},
		"a later deadline":        {one, define("r", 0, 8, All, stage(2, 1, 4)), unchanged, ""},
		"shorter":                 {one, define("r", 0, 4, All, stage(2, 1, 3)), []int64{2, 2, 2, 0, 0, 0, 0, 0}, ""},
		"shorter than has run":    {one, define("r", 0, 4, All, stage(2, 1, 1)), []int64{2, 2, 0, 0, 0, 0, 0, 0}, ""},
		"more containers":         {one, define("r", 0, 4, All, stage(6, 3, 4)), []int64{2, 2, 6, 6, 0, 0, 0, 0}, ""},
		"fewer":                   {one, define("r", 0, 4, All, stage(1, 1, 4)), []int64{2, 2, 1, 1, 0, 0, 0, 0}, ""},
		"a new arrival":           {one, define("r", 2, 7, All, stage(2, 1, 4)), []int64{2, 2, 0, 2, 2, 2, 2, 0}, ""},
		"no room to go on":        {one, define("r", 0, 8, All, stage(4, 1, 8)), unchanged, "no room for it to go on until 8s"},
		"past its deadline":       {one, define("r", 0, 5, All, stage(2, 1, 6)), unchanged, "would end at 6s"},
		"another stage":           {one, define("r", 0, 7, InOrder, stage(2, 1, 4), stage(3, 1, 2)), []int64{2, 2, 2, 2, 0, 3, 3, 0}, ""},
		"the next stage waits":    {two(InOrder), define("r", 0, 6, InOrder, stage(1, 1, 4), stage(2, 1, 2)), []int64{1, 1, 1, 1, 2, 2, 0, 0}, ""},
		"or is rejected":          {two(InOrder), define("r", 0, 5, InOrder, stage(1, 1, 4), stage(2, 1, 2)), []int64{1, 1, 1, 2, 2, 0, 0, 0}, "no room"},
		"no gap opens":            {two(InOrderNoGap), define("r", 0, 8, InOrderNoGap, stage(1, 1, 3), stage(2, 1, 3)), []int64{1, 1, 1, 2, 2, 2, 0, 0}, ""},
		"the choice of any stays": {one, define("r", 0, 6, Any, stage(2, 1, 5), stage(1, 1, 1)), []int64{2, 2, 2, 2, 2, 0, 0, 0}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := planOf(noLimits, 10)
			require.NoError(t, p.Admit(0, define("other", 7, 8, All, stage(7, 1, 1))))
			require.NoError(t, p.Admit(0, tc.before))
			history, err := followUpdates(t, p, len(tc.want), map[int]Definition{2: tc.after})
			assert.Equal(t, tc.want, history)
			if tc.reason == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, tc.reason)
			}
		})
	}
}

func TestWhatHasPassedStillCountsTowardsTheUsersAverage(t *testing.T) {
	p := planOf(Policy{Step: sec, InstantShare: 1, AverageShare: 0.5, Window: 10 * sec}, 10)
	require.NoError(t, p.Admit(0, define("r", 0, 5, All, stage(10, 1, 5))))
	_, err := followUpdates(t, p, 4, map[int]Definition{3: define("r", 3, 8, All, stage(10, 1, 5))})
	require.ErrorContains(t, err, "average limit")
}

func TestRepeatingADefinitionAtAnyTimeBooksAsMuchAsBefore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDefinition(t, 2, 0)
		d.ID = "r"
		for i := range d.Stages {
			d.Stages[i].Size = slots(1)
		}
		capacity := rapid.Int64Range(3, 12).Draw(t, "capacity")
		alone, updated := planOf(noLimits, capacity), planOf(noLimits, capacity)
		if alone.Admit(0, d) != nil {
			return
		}
		require.NoError(t, updated.Admit(0, d))
		want, _ := followUpdates(t, alone, 30, nil)
		updates := map[int]Definition{}
		for _, at := range rapid.SliceOfN(rapid.IntRange(0, int(d.Deadline/sec)-1), 1, 4).Draw(t, "times") {
			updates[at] = d
		}
		got, _ := followUpdates(t, updated, 30, updates)
		var difference int64
		for i := range want {
			difference += got[i] - want[i]
		}
		require.Zero(t, difference, "%v became %v", want, got)
	})
}
