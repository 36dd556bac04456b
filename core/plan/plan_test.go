package plan

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/resource"
)

const sec = time.Second

var noLimits = Policy{Step: sec, InstantShare: 1, AverageShare: 1}

func slots(n int64) resource.Amount { return resource.Amount{Memory: 1024 * n, VCores: n} }

func planOf(policy Policy, capacity int64) *Plan {
	p := New(policy)
	p.SetCapacity(slots(capacity))
	return p
}

func stage(count, group int64, seconds time.Duration) Stage {
	return Stage{Count: count, Group: group, Size: slots(1), Duration: seconds * sec}
}

func define(id ID, arrival, deadline time.Duration, order Order, stages ...Stage) Definition {
	return Definition{ID: id, User: "ann", Arrival: arrival * sec, Deadline: deadline * sec, Order: order, Stages: stages}
}

// follow advances a second at a time and returns how many slots id has in each.
func follow(t *testing.T, p *Plan, id ID, seconds int) []int64 {
	t.Helper()
	history := make([]int64, seconds)
	var current int64
	for i := range history {
		for _, c := range p.Advance(time.Duration(i)*sec, nil) {
			if c.ID == id {
				current = c.Amount.Memory / 1024
			}
		}
		require.NoError(t, p.Audit())
		history[i] = current
	}
	return history
}

func TestPlacement(t *testing.T) {
	// The plan holds 10, of which 7 are taken in second 5.
	for name, tc := range map[string]struct {
		order  Order
		stages []Stage
		want   []int64
		reason string
	}{
		"as late as possible":       {All, []Stage{stage(4, 1, 2)}, []int64{0, 0, 0, 0, 0, 0, 4, 4}, ""},
		"gangs at different times":  {All, []Stage{stage(6, 2, 3)}, []int64{0, 0, 4, 4, 4, 2, 2, 2}, ""},
		"a gang stays whole":        {All, []Stage{stage(4, 4, 3)}, []int64{0, 0, 4, 4, 4, 0, 0, 0}, ""},
		"all may overlap":           {All, []Stage{stage(1, 1, 1), stage(2, 1, 2)}, []int64{0, 0, 0, 0, 0, 0, 2, 3}, ""},
		"any takes the last":        {Any, []Stage{stage(1, 1, 1), stage(2, 1, 2)}, []int64{0, 0, 0, 0, 0, 0, 2, 2}, ""},
		"any skips what cannot fit": {Any, []Stage{stage(1, 1, 1), stage(11, 11, 1), stage(1, 1, 9)}, []int64{0, 0, 0, 0, 0, 0, 0, 1}, ""},
		"in order may leave a gap":  {InOrder, []Stage{stage(5, 5, 1), stage(2, 1, 2)}, []int64{0, 0, 0, 0, 5, 0, 2, 2}, ""},
		"no gap":                    {InOrderNoGap, []Stage{stage(3, 3, 1), stage(2, 1, 2)}, []int64{0, 0, 0, 0, 0, 3, 2, 2}, ""},
		"gap between stages":        {InOrderNoGap, []Stage{stage(5, 5, 1), stage(2, 1, 2)}, nil, "stage 1: the plan has no room without a gap"},
		"hole in a stage":           {InOrderNoGap, []Stage{stage(20, 10, 2)}, nil, "without a gap"},
		"no room":                   {All, []Stage{stage(4, 4, 6), stage(1, 1, 1)}, nil, "stage 1: the plan has no room"},
		"none of any":               {Any, []Stage{stage(4, 4, 6)}, nil, "no stage fits"},
	} {
		t.Run(name, func(t *testing.T) {
			p := planOf(noLimits, 10)
			require.NoError(t, p.Admit(0, define("other", 5, 6, All, stage(7, 1, 1))))
			err := p.Admit(0, define("r", 0, 8, tc.order, tc.stages...))
			if tc.reason != "" {
				require.ErrorContains(t, err, tc.reason)
				require.NoError(t, p.Audit())
				return
			}
			require.NoError(t, err)
			assert.Equal(t, tc.want, follow(t, p, "r", 8))
		})
	}
}

func TestRejections(t *testing.T) {
	const huge = math.MaxInt64
	for reason, d := range map[string]Definition{
		"no stages":                         define("r", 0, 20, All),
		"10001 stages":                      define("r", 0, 20, All, make([]Stage, maxPieces+1)...),
		"order 9 is unknown":                define("r", 0, 20, 9, stage(1, 1, 1)),
		"deadline, 10s, has passed":         define("r", 0, 10, All, stage(1, 1, 1)),
		"count of 0":                        define("r", 0, 20, Any, stage(0, 1, 1)),
		"gang size of 0":                    define("r", 0, 20, All, stage(1, 0, 1)),
		"multiple of its gang size":         define("r", 0, 20, All, stage(3, 2, 1)),
		"duration of 0s":                    define("r", 0, 20, All, stage(1, 1, 0)),
		"expected some memory":              define("r", 0, 20, All, Stage{Count: 1, Group: 1, Duration: sec}),
		"more than the plan's capacity":     define("r", 0, 20, All, stage(huge, huge, 1)),
		"no stage fits":                     define("r", 0, 20, Any, stage(huge, huge, 1)),
		"no room":                           define("r", 0, 20, All, stage(huge, 1, 1)),
		"more than 10000 pieces":            define("r", 0, huge/sec, All, stage(huge, 1, 1)),
		"too short for stage 1":             define("r", 0, 20, All, stage(1, 1, 11)),
		"too short for stage 2":             define("r", 0, 20, InOrder, stage(1, 1, 6), stage(1, 1, 5)),
		"0s in whole steps of 1s, is too s": define("r", 30, 20, All, stage(1, 1, huge/sec)),
	} {
		t.Run(reason, func(t *testing.T) {
			p := planOf(noLimits, 10)
			require.ErrorContains(t, p.Admit(10*sec, d), reason)
			assert.Nil(t, p.load.root, "nothing stays booked")
		})
	}
}

func TestRounding(t *testing.T) {
	const ms = time.Millisecond
	d := Definition{ID: "r", Arrival: 1100 * ms, Deadline: 4900 * ms, Stages: []Stage{{1, 1, slots(1), 1100 * ms}}}
	p := planOf(noLimits, 1)
	require.NoError(t, p.Admit(0, d))
	assert.Equal(t, []int64{0, 0, 1, 1, 0}, follow(t, p, "r", 5))

	d.Stages[0].Duration = 3 * sec
	require.ErrorContains(t, planOf(noLimits, 1).Admit(0, d), "too short")
	require.NoError(t, planOf(noLimits, 1).Admit(1500*ms, d), "a past arrival is the start of this step")
}

func TestMemoryOnly(t *testing.T) {
	p := New(Policy{Step: sec, InstantShare: 0.5, AverageShare: 0.5, Window: 4 * sec})
	p.SetCapacity(resource.Amount{Memory: 4096})
	require.NoError(t, p.Admit(0, define("r", 0, 3, All, Stage{4, 1, resource.Amount{Memory: 1024}, sec})))
	assert.Equal(t, []int64{0, 2, 2, 0}, follow(t, p, "r", 4))
}

func TestResubmit(t *testing.T) {
	p := planOf(noLimits, 2)
	d := define("r", 0, 1, All, stage(2, 2, 1))
	require.NoError(t, p.Admit(0, d))
	require.NoError(t, p.Admit(0, d))
	d.Stages[0].Group = 1
	require.ErrorContains(t, p.Admit(0, d), "different definition")
	group, ok := p.Has("r")
	assert.True(t, group && ok)
}

func TestUpdateAndDelete(t *testing.T) {
	p := planOf(noLimits, 4)
	d := define("r", 0, 5, All, stage(3, 1, 5))
	require.ErrorContains(t, p.Update(0, d), "not booked")
	require.NoError(t, p.Admit(0, d))
	require.NoError(t, p.Update(0, define("r", 0, 5, All, stage(4, 2, 5))), "its old booking is no obstacle")
	require.ErrorContains(t, p.Update(0, define("r", 0, 5, All, stage(5, 1, 5))), "no room")
	d.User = "bob"
	require.ErrorContains(t, p.Update(0, d), `belongs to user "ann"`)
	assert.Equal(t, []Change{{"r", Resized, slots(4), true}}, p.Advance(0, nil))
	assert.Empty(t, p.Advance(sec, nil))

	assert.True(t, p.Delete("r"))
	assert.False(t, p.Delete("r"))
	require.NoError(t, p.Admit(sec, define("r", 0, 5, All, stage(4, 1, 4))))
	assert.Equal(t, []Change{{ID: "r", Kind: Deleted, Fixed: true}, {"r", Resized, slots(4), false}}, p.Advance(sec, nil))
}

func TestEndingsComeBeforeGrowth(t *testing.T) {
	p := planOf(noLimits, 1)
	require.NoError(t, p.Admit(0, define("late", 1, 3, All, stage(1, 1, 2))))
	require.NoError(t, p.Admit(0, define("early", 0, 1, All, stage(1, 1, 1))))
	p.Advance(0, nil)
	assert.Equal(t, []Change{{ID: "early", Kind: Expired}, {ID: "late", Amount: slots(1)}}, p.Advance(sec, nil))
}

func TestShrinkDropsTheNewestThatAreInTheWay(t *testing.T) {
	p := planOf(noLimits, 6)
	for _, id := range []ID{"a", "b", "c"} {
		require.NoError(t, p.Admit(0, define(id, 5, 6, All, stage(2, 1, 1))))
	}
	require.NoError(t, p.Admit(0, define("elsewhen", 7, 8, All, stage(2, 1, 1))))
	p.SetCapacity(slots(3))
	require.NoError(t, p.Audit())
	assert.Equal(t, []Change{{ID: "c", Kind: Dropped}, {ID: "b", Kind: Dropped}}, p.Advance(0, nil))
}

func TestInstantLimit(t *testing.T) {
	p := planOf(Policy{Step: sec, InstantShare: 0.29, AverageShare: 1}, 100)
	require.NoError(t, p.Admit(0, define("a", 0, 1, All, stage(29, 1, 1))))
	d := define("b", 0, 1, All, stage(1, 1, 1))
	require.ErrorContains(t, p.Admit(0, d), `user "ann" would exceed the instantaneous limit`)
	d.User = "bob"
	require.NoError(t, p.Admit(0, d))
}

func TestAverageLimitRemembersOneWindow(t *testing.T) {
	const hour = 3600
	p := planOf(Policy{Step: sec, InstantShare: 1, AverageShare: 0.25, Window: 24 * time.Hour}, 10)
	require.NoError(t, p.Admit(0, define("a", 0, 6*hour, All, stage(10, 1, 6*hour))))
	p.Advance(7*time.Hour, nil)
	err := p.Admit(7*time.Hour, define("b", 0, 24*hour, All, stage(1, 1, 1)))
	require.ErrorContains(t, err, "average limit of 25% of the plan over 24h")
	require.NoError(t, p.Admit(7*time.Hour, define("b", 0, 30*hour, All, stage(10, 1, 6*hour))))
}

func TestThePastIsForgotten(t *testing.T) {
	p := planOf(Policy{Step: sec, InstantShare: 0.9, AverageShare: 0.9, Window: 10 * sec}, 100)
	for i := range time.Duration(1000) {
		d := define(ID(fmt.Sprint(i)), i, i+2, All, stage(1+int64(i%3), 1, 2))
		if i%2 == 0 {
			d.User = string(d.ID)
		}
		require.NoError(t, p.Admit(i*sec, d))
		p.Advance(i*sec, nil)
	}
	points := 0
	count := func(*point) { points++ }
	p.load.root.each(count)
	for _, u := range p.users {
		u.load.root.each(count)
	}
	assert.Less(t, points, 40)
	assert.Less(t, len(p.users), 10)
	assert.Len(t, p.bookings, 2)
}

func TestAuditFindsDamage(t *testing.T) {
	for want, damage := range map[string]func(*Plan){
		"the plan's load is": func(p *Plan) { p.load.add(7, 8, slots(1)) },
		`load of user "ann"`: func(p *Plan) { p.users["ann"].load = timeline{} },
		"overbooked":         func(p *Plan) { p.capacity = slots(1) },
		"on its agenda":      func(p *Plan) { p.bookingHeap = nil },
	} {
		p := planOf(Policy{Step: sec, InstantShare: 0.5, AverageShare: 1}, 4)
		require.NoError(t, p.Admit(0, define("r", 0, 5, All, stage(2, 1, 1))))
		damage(p)
		assert.ErrorContains(t, p.Audit(), want)
	}
}
