package report

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/words"
)

// lateRow is one place where the work of one strategy waits.
type lateRow struct {
	decide.Row
	in sample.Station
	// at is empty, or reads like " at 283 nodes".
	at string
}

func (l lateRow) causes() []decide.Cause { return l.Causes(l.in) }

// title reads like "Why global's worst queue is late (scheduler lag, 42 ms)".
func (l lateRow) title() string {
	p99 := median(l.Cells[l.in.P99()])
	if few := slowestOf(l.Row, l.in.P99()); few != "" {
		p99 += ", " + few
	}
	switch {
	case l.IsClosedLoop():
		return fmt.Sprintf("Where %s spends its time", l.Strategy)
	case l.in == l.Station() && showsWorstLag(l.Row, l.in):
		return fmt.Sprintf("Why %s's worst queue is late%s (%s, %s)", l.Strategy, l.at, waitIn(l.in), p99)
	}
	return fmt.Sprintf("Why %s has a %s of %s", l.Strategy, waitIn(l.in), p99)
}

// explain adds a wait to those whose causes are listed.
func (d *draft) explain(late lateRow) {
	isShown := func(l lateRow) bool { return l.Strategy == late.Strategy && l.in == late.in }
	if len(late.causes()) > 0 && !slices.ContainsFunc(d.late, isShown) {
		d.late = append(d.late, late)
	}
}

// blame says why work was late, or nothing without blame. It has the causes listed too,
// and says in the details how busy the most blamed lock was.
func (d *draft) blame(late lateRow) explanation {
	causes := late.causes()
	if len(causes) == 0 {
		return explanation{}
	}
	d.explain(late)
	spent := func(c decide.Cause) string { return spentOn(late.in, c, late.IsForecast()) }
	wait, _ := decide.MostBlamedLock(causes)
	if use := late.LockUse(wait.Class); use.Hold > 0 {
		d.detail("Under %s%s, %s %s %s; %s.", late.Strategy, late.at, lockName(use.Class), either(sample.IsOneLock(use.Class), "was", "were"), held(use), spent(wait))
	}
	main := decide.MainCause(causes)
	return explanation{fmt.Sprintf("Under %s%s, %s.", late.Strategy, late.at, spent(main)), main.Cause}
}

// spentOn reads like "80% of the scheduler lag is spent waiting for the scheduler lock".
func spentOn(in sample.Station, c decide.Cause, forecast bool) string {
	return fmt.Sprintf("%s of the %s is spent %s", words.Percent(c.Share), waitIn(in), causeWords(c, forecast))
}

// causeWords read like "waiting for the scheduler lock, held by the preemption scan".
func causeWords(c decide.Cause, forecast bool) string {
	switch {
	case c.Activity == sample.Waiting && c.Op == "":
		return c.Wait()
	case c.Activity == sample.NotRunning && forecast: // there is no collector or OS
		return "waking up or waiting for a core"
	}
	return c.String()
}

// planStepLocks says how a row's plan steps used their lock. It is empty unless they were too slow.
func planStepLocks(row decide.Row) string {
	use, slow := row.SlowPlanStep()
	return words.When(slow, fmt.Sprintf("in each second plan steps hold %s for %s, and wait %s to get in",
		lockName(use.Class), sample.Seconds(use.Hold), sample.Seconds(use.Wait)))
}

// lockName reads like "the scheduler lock" or "the queue locks".
func lockName(class string) string {
	return "the " + class + " lock" + words.When(!sample.IsOneLock(class), "s")
}

// held reads like "held 85% of the time".
func held(u decide.LockUse) string {
	switch {
	case !sample.IsOneLock(u.Class):
		return fmt.Sprintf("held for %s a second in all", sample.Seconds(u.Hold))
	case u.Shared == 0:
		return fmt.Sprintf("held %s of the time", words.Percent(u.Hold))
	}
	return fmt.Sprintf("held exclusively %s of the time, and by readers for %s a second in all", words.Percent(u.Hold-u.Shared), sample.Seconds(u.Shared))
}
