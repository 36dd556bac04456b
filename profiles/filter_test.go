package profiles

import (
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTidy(t *testing.T) {
	const (
		loop      = module + "core/dispatch.(*Engine).run "
		heartbeat = module + "core.(*Scheduler).Heartbeat "
		remove    = module + "core.(*Scheduler).Remove "
		wrapper   = module + "locking/kit.(*Lock).Unlock "
	)
	// Stacks are root first, and each stands for a second.
	for name, test := range map[string]struct {
		tidy         func(*profile.Profile)
		stacks, want []string
		comment      string
	}{
		"cpu": {
			tidy: tidyCPU,
			stacks: []string{
				loop + "runtime.Gosched",
				"runtime.mcall runtime.gosched_m runtime.schedule",
				loop + heartbeat,
			},
			want:    []string{loop + heartbeat},
			comment: "Left out 2s of 3s",
		},
		"mutex": {
			tidy: tidyMutex,
			stacks: []string{
				heartbeat + module + "core.(*Scheduler).leave " + wrapper + "sync.(*RWMutex).Unlock internal/sync.(*Mutex).Unlock",
				loop + "github.com/puzpuzpuz/xsync/v3.(*MapOf[int]).Range " + heartbeat + "sync.(*Mutex).Unlock",
				"runtime.schedule runtime.unlock",
			},
			want:    []string{heartbeat, loop + "github.com/puzpuzpuz/xsync/v3.(*MapOf[int]).Range " + heartbeat},
			comment: "Left out 1s of 3s",
		},
		"mutex, of a change to the nodes": {
			tidy:    tidyMutex,
			stacks:  []string{remove + module + "core.(*Scheduler).changeNodes " + wrapper + "sync.(*Mutex).Unlock"},
			want:    []string{remove},
			comment: "Left out 0s of 1s",
		},
		"block": {
			tidy: tidyBlock,
			stacks: []string{
				heartbeat + wrapper + "sync.(*RWMutex).RLock",
				heartbeat + wrapper + "example.com/mine.channelLock.Lock runtime.chansend1",
				heartbeat + module + "locking/kit.Entrance.Request " + module + "locking/kit.(*Lock).acquire example.com/mine.channelLock.Lock",
				loop + "sync.(*Cond).Wait",
				loop + "runtime.selectgo",
			},
			want:    []string{heartbeat, heartbeat, heartbeat},
			comment: "Left out 2s of 5s",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, want := synthetic(test.stacks), synthetic(test.want)
			test.tidy(p)
			require.NoError(t, p.CheckValid())
			require.Len(t, p.Sample, len(want.Sample))
			for i, s := range p.Sample {
				assert.Equal(t, functions(want.Sample[i]), functions(s))
			}
			assert.Contains(t, p.Comments[0], test.comment)
		})
	}
}

func TestADeclaredCostIsNamedInPlaceOfItsSpin(t *testing.T) {
	const caller = module + "core.(*Scheduler).FollowPlans"
	p := synthetic([]string{caller + " " + module + "core.(*Scheduler).leave " + module + "locking/kit.(*Lock).Unlock time.Since runtime.nanotime"})
	p.Sample[0].Label = map[string][]string{"op": {"plan-step"}}
	tidyCPU(p)
	require.NoError(t, p.CheckValid())
	assert.Equal(t, []string{"cost of plan-step", caller}, functions(p.Sample[0]))
}

func synthetic(stacks []string) *profile.Profile {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "delay"}}, Mapping: []*profile.Mapping{{ID: 1}}}
	for _, stack := range stacks {
		addStack(p, strings.Fields(stack), 1e9)
	}
	return p
}
