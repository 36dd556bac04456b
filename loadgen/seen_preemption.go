package loadgen

import (
	"time"

	"github.com/rmbench/rmbench/loadgen/scenario"
)

// ofPreemption tries the settings first, then the time that a kill takes, and otherwise tells how the run ended.
func (e ending) ofPreemption() seen {
	if setting := e.sc.BarToPreemption(); setting != "" {
		return seen{text: setting}
	}
	policy := e.sc.Scheduler.Preemption
	killTime := policy.KillAfter + 2*policy.Interval // the longest from an ask to the kill that is made for it
	if earlier := e.queues["root"].Preempted; earlier > 0 {
		return e.ofEarlierKills(earlier)
	}
	soonest := max(policy.KillAfter, policy.Interval) // one round marks a container, and a later one kills it
	if wave := e.longestWave(); 0 < wave && wave <= soonest {
		return saw("a kill takes %v and a wave of work lasts only %v", soonest, wave)
	}
	if late := e.outsideWindow("ask", killTime, scenario.Ask); late.window > 0 {
		return late
	}
	if e.closes() <= soonest {
		return e.tooSoon(e.lastAsk()+2*killTime, "a kill comes at least %v after its mark (preemption.kill-after, and a later round), and the window closes at %v", soonest, e.closes())
	}
	if e.marked.Load() {
		return saw("containers were marked, but none was still marked after the %v of preemption.kill-after", policy.KillAfter)
	}
	return saw("no container was marked; %s", e.state().text)
}

// ofEarlierKills is for a window without kills that follows a lead-in with some.
func (e ending) ofEarlierKills(kills int64) seen {
	first, every := e.Rounds()
	round := first + max(e.sc.Opens()-first+every-1, 0)/every*every - e.sc.Warmup
	if applied := round + every/10; e.closes() < applied { // its orders take a while
		return e.tooSoon(applied, "the window holds no whole round: the next is at %v, and the window closes at %v", round.Round(time.Millisecond), e.closes())
	}
	return saw("all %d kills were made in the lead-in", kills)
}

// longestWave is zero if no workload comes in waves.
func (e ending) longestWave() (lasts time.Duration) {
	for _, w := range e.sc.Workloads {
		if w.ComesInWaves() {
			lasts = max(lasts, w.Lifetime)
		}
	}
	return lasts
}

// lastAsk is the time of the last scripted ask, or zero.
func (e ending) lastAsk() (at time.Duration) {
	for _, event := range e.sc.Events {
		if event.Kind == scenario.Ask {
			at = event.At
		}
	}
	return at
}
