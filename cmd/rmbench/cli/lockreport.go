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
	lockRows  = 5
	nameWidth = 56
	pairWidth = 34
	lockWidth = 40
)

// lockReport is a lock profile on one screen.
type lockReport struct {
	*profiles.Locks
	mostTaken                 []profiles.Site
	acquisitions, failedTries int64
	waited                    float64
}

func newLockReport(locks *profiles.Locks) lockReport {
	r := lockReport{Locks: locks, mostTaken: slices.Clone(locks.Sites)}
	slices.SortStableFunc(r.mostTaken, func(a, b profiles.Site) int { return cmp.Compare(b.Acquisitions, a.Acquisitions) })
	for _, site := range locks.Sites {
		r.acquisitions += site.Acquisitions
		r.failedTries += site.FailedTries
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
	switch {
	case len(r.Sites) == 0 && r.OwnModuleOnly:
		screen.Say(terminal.Plain, "The tests took none of the module's locks. Check that -run or -bench matches any.", metered.OwnModuleComment)
		return
	case len(r.Sites) == 0:
		screen.Say(terminal.Plain, "No metered lock was taken or waited for while the profile ran.",
			"Check that the program was under load, and that its locks are metered.Mutex or metered.RWMutex.")
		return
	}
	r.printAnswer(screen)
	r.printLocks(screen)
	r.printWaits(screen)
	r.printHolds(screen)
	r.printAcquisitions(screen)
	screen.Gap()
	if r.OwnModuleOnly {
		screen.Caption(metered.OwnModuleComment)
	}
	measure := "hold"
	if r.isContended() {
		measure = "delay"
	}
	screen.Path("Next", "go tool pprof -http : -sample_index "+measure+" "+shellescape.Quote(path))
}

func firstRows[T any](all []T) []T { return all[:min(len(all), lockRows)] }

func (r lockReport) printLocks(screen *terminal.Screen) {
	var rows [][]string
	for _, lock := range firstRows(r.Locks.Locks) {
		instances, busiest, held := "-", "-", "-"
		if lock.Instances > 0 {
			instances, busiest, held = humanize.Comma(lock.Instances), shareOf(lock.BusiestShare, 1), shareOf(lock.HeldShare, 1)
		}
		rows = append(rows, []string{
			lockName(lock.Name, lockWidth), instances, busiest, shareOf(lock.ReadShare, 1), held, sample.Seconds(lock.WaitSeconds),
		})
	}
	printLockTable(screen, rows, 1, "lock", "instances", "busiest", "reads", "held", "waited")
}

func (r lockReport) printWaits(screen *terminal.Screen) {
	var rows [][]string
	heads, width := []string{"who waits", "for whom", "waited", "share", "waits"}, pairWidth
	if r.failedTries > 0 {
		heads, width = append(heads, "failed tries"), pairWidth-7
	}
	for _, wait := range firstRows(r.Waits) {
		rows = append(rows, []string{
			shortName(wait.Waiter, width), shortName(wait.Holder, width),
			sample.Seconds(wait.Seconds), shareOf(wait.Seconds, r.waited), humanize.Comma(wait.Count), humanize.Comma(wait.FailedTries),
		})
	}
	printLockTable(screen, rows, 2, heads...)
}

func (r lockReport) printHolds(screen *terminal.Screen) {
	var rows [][]string
	for _, use := range firstRows(r.Uses) {
		if use.HoldSeconds > 0 {
			rows = append(rows, []string{
				shortName(use.Function, pairWidth-2), lockName(use.Lock, 24), use.Mode, sample.Seconds(use.HoldSeconds),
				humanize.Comma(use.Acquisitions), sample.Seconds(use.HoldSeconds / float64(max(use.Acquisitions, 1))),
			})
		}
	}
	printLockTable(screen, rows, 3, "who holds longest", "lock", "mode", "held", "holds", "each")
}

func (r lockReport) printAcquisitions(screen *terminal.Screen) {
	var rows [][]string
	for _, site := range firstRows(r.mostTaken) {
		if site.Acquisitions > 0 {
			rows = append(rows, []string{
				shortName(site.Function, nameWidth), site.Mode, humanize.Comma(site.Acquisitions),
				shareOf(float64(site.Acquisitions), float64(r.acquisitions)), sample.Seconds(site.WaitSeconds),
			})
		}
	}
	printLockTable(screen, rows, 2, "who locks most often", "mode", "acquisitions", "share", "waited")
}

// printLockTable prints some columns of names and then figures, or nothing if there are no rows.
func printLockTable(screen *terminal.Screen, rows [][]string, names int, heads ...string) {
	cells := make([][]terminal.Cell, len(rows))
	for n, row := range rows {
		for i, head := range heads {
			cells[n] = append(cells[n], terminal.Cell{Head: head, Text: row[i], Numeric: i >= names})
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

// importPath keeps a package's name, which comes before a major version, as in bigcache/v3 or yaml%2ev3.
var importPath = regexp.MustCompile(`^(?:[^\[(]*?/)??([^/\[(]+?)(?:/v\d+|%2ev\d+)?\.([^/\[]*(?:\[.*)?)$`)

// lockName keeps of a name such as "main.update at main.go:18" the place, if the whole does not fit.
func lockName(name string, width int) string {
	function, place, unnamed := strings.Cut(name, " at ")
	if !unnamed {
		return shortName(name, width)
	}
	if name = shortName(function, len(function)) + " at " + place; len([]rune(name)) <= width {
		return name
	}
	return endOf(place, width)
}

// shortName drops a function's import path, and then its package and punctuation, to fit.
func shortName(function string, width int) string {
	name := importPath.ReplaceAllString(function, "$1.$2")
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
