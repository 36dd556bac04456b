package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/locking/metered"
	"github.com/rmbench/rmbench/profiles"
)

const (
	// littleWaiting is the share of a profile's length below which all goroutines' waits together cannot matter much.
	littleWaiting = 0.05
	lockRows      = 5
	nameWidth     = 56
	pairWidth     = 34
)

// lockReport is a lock profile on one screen.
type lockReport struct {
	*profiles.Locks
	mostTaken    []profiles.Site
	acquisitions int64
	waited       float64
}

func newLockReport(locks *profiles.Locks) lockReport {
	r := lockReport{Locks: locks, mostTaken: slices.Clone(locks.Sites)}
	slices.SortStableFunc(r.mostTaken, func(a, b profiles.Site) int { return cmp.Compare(b.Acquisitions, a.Acquisitions) })
	for _, site := range locks.Sites {
		r.acquisitions += site.Acquisitions
		r.waited += site.WaitSeconds
	}
	return r
}

func (r lockReport) print(screen *terminal.Screen, path string) {
	kind := "measured"
	if r.Forecast {
		kind = "forecast"
	}
	screen.Heading(fmt.Sprintf("%s: %s %s, %s acquisitions", endOf(path, 48), sample.Seconds(r.Seconds), kind, humanize.Comma(r.acquisitions)))
	screen.Gap()
	if len(r.Sites) == 0 {
		screen.Say(terminal.Plain, "No metered lock was taken or waited for while the profile ran.",
			"Check that the program was under load, and that its locks are metered.Mutex or metered.RWMutex.")
		return
	}
	r.printAnswer(screen)
	r.printWaits(screen)
	r.printHolds(screen)
	r.printAcquisitions(screen)
	measure := "hold"
	if r.isContended() {
		measure = "delay"
	}
	screen.Gap()
	screen.Path("Next", "go tool pprof -http : -sample_index "+measure+" "+shellescape.Quote(path))
}

func (r lockReport) isContended() bool {
	return len(r.Waits) > 0 && r.waited >= littleWaiting*r.Seconds
}

func (r lockReport) printAnswer(screen *terminal.Screen) {
	say := func(tone terminal.Tone, format string, args ...any) { screen.Say(tone, fmt.Sprintf(format, args...)) }
	waited, share := sample.Seconds(r.waited), shareOf(r.waited, r.Seconds)
	switch {
	case r.isContended():
		worst := r.Waits[0]
		say(terminal.Bad, "Goroutines waited %s for locks, which is %s of the profile's length.", waited, share)
		say(terminal.Plain, "For %s of that, %s waited for %s.",
			shareOf(worst.Seconds, r.waited), shortName(worst.Waiter, pairWidth), shortName(worst.Holder, pairWidth))
	case len(r.Waits) == 0:
		say(terminal.Good, "Contention is not the problem: no goroutine waited for a lock.")
	default:
		say(terminal.Good, "Contention is not the problem: goroutines waited %s in all, %s of the profile's length.", waited, share)
	}
	if longest := r.Sites[0]; longest.HoldSeconds > 0 {
		say(terminal.Plain, "%s holds locks longest: %s of the time.", shortName(longest.Function, nameWidth), shareOf(longest.HoldSeconds, r.Seconds))
	}
	// At some 10 ns a lock, a million a second take 1% of a core even if none of them waits.
	busiest := r.mostTaken[0]
	if millions := float64(busiest.Acquisitions) / r.Seconds / 1e6; r.Seconds > 0 && millions >= 1 {
		say(terminal.Plain, "%s locks %.1f million times a second: is it in a loop?", shortName(busiest.Function, 46), millions)
	}
}

func (r lockReport) printWaits(screen *terminal.Screen) {
	var rows [][]string
	anyUnknown := false
	for _, wait := range r.Waits[:min(len(r.Waits), lockRows)] {
		anyUnknown = anyUnknown || wait.Holder == metered.Unknown
		rows = append(rows, []string{
			shortName(wait.Waiter, pairWidth), shortName(wait.Holder, pairWidth),
			sample.Seconds(wait.Seconds), shareOf(wait.Seconds, r.waited), humanize.Comma(wait.Count),
		})
	}
	printLockTable(screen, rows, "who waits", "for whom", "waited", "share", "waits")
	if anyUnknown {
		screen.Caption("An unknown holder was not seen to take the lock or to release it, and may be stuck.")
	}
}

func (r lockReport) printHolds(screen *terminal.Screen) {
	var rows [][]string
	for _, site := range r.Sites[:min(len(r.Sites), lockRows)] {
		if site.HoldSeconds > 0 {
			rows = append(rows, []string{
				shortName(site.Function, nameWidth), site.Mode, sample.Seconds(site.HoldSeconds),
				shareOf(site.HoldSeconds, r.Seconds), sample.Seconds(site.HoldSeconds / float64(max(site.Acquisitions, 1))),
			})
		}
	}
	printLockTable(screen, rows, "who holds longest", "mode", "held", "of the time", "each")
}

func (r lockReport) printAcquisitions(screen *terminal.Screen) {
	var rows [][]string
	for _, site := range r.mostTaken[:min(len(r.Sites), lockRows)] {
		if site.Acquisitions > 0 {
			rows = append(rows, []string{
				shortName(site.Function, nameWidth), site.Mode, humanize.Comma(site.Acquisitions),
				shareOf(float64(site.Acquisitions), float64(r.acquisitions)), sample.Seconds(site.WaitSeconds),
			})
		}
	}
	printLockTable(screen, rows, "who locks most often", "mode", "acquisitions", "share", "waited")
}

// printLockTable prints two columns of names and then figures, or nothing if there are no rows.
func printLockTable(screen *terminal.Screen, rows [][]string, heads ...string) {
	cells := make([][]terminal.Cell, len(rows))
	for n, row := range rows {
		for i, head := range heads {
			cells[n] = append(cells[n], terminal.Cell{Head: head, Text: row[i], Numeric: i >= 2})
		}
	}
	screen.Gap()
	screen.Table(cells)
}

func shareOf(part, whole float64) string {
	switch share := 100 * part / whole; {
	case whole <= 0:
		return "-"
	case share > 0 && share < 1:
		return "<1%"
	default:
		return fmt.Sprintf("%.0f%%", share)
	}
}

var importPath = regexp.MustCompile(`^[^\[(]*/`)

// shortName drops a function's import path, and then its package and punctuation, to fit.
func shortName(function string, width int) string {
	name := importPath.ReplaceAllString(function, "")
	if _, rest, found := strings.Cut(name, "."); found && len([]rune(name)) > width {
		name = rest
	}
	if len([]rune(name)) > width {
		name = strings.NewReplacer("(*", "", ")", "").Replace(name)
	}
	return endOf(name, width)
}

func endOf(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return "…" + string(runes[len(runes)-width+1:])
	}
	return text
}
