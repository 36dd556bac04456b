package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking/metered"
	"github.com/rmbench/rmbench/profiles"
)

func (s *session) locksCommand() *cobra.Command {
	format := "table"
	var operations []string
	command := &cobra.Command{
		Use:   "locks FILE",
		Short: "Read a lock profile: who waits for whom, who holds longest, what is taken most",
		Long: `Locks reads a lock profile of your own program, whose locks are those of package locking/metered,
or the locks.pprof of 'rmbench run --profile'. With --as it prints the measured holds as a cost model.`,
		Example: `  rmbench locks locks.pprof
  rmbench locks locks.pprof --as tryAllocate=grant --as AddAllocationAsk=ask > mine.yaml`,
		Args: expectArgs("FILE"),
		RunE: func(_ *cobra.Command, args []string) error { return s.locks(args[0], format, operations) },
	}
	command.Flags().Var(input.Choice(&format, "table", "json"), "format", "how to print the profile")
	command.Flags().StringArrayVar(&operations, "as", nil,
		"print a cost model with this `FUNCTION=OPERATION`; may be repeated")
	return command
}

func (s *session) locks(path, format string, operations []string) error {
	if len(operations) > 0 && format == "json" {
		return input.Errorf("--as prints a cost model, which is YAML; leave out --format")
	}
	locks, err := profiles.ReadLocks(path)
	if err != nil {
		return input.Error{Err: err}
	}
	out := newPrinter(s.stdout)
	switch {
	case len(operations) > 0:
		if err := printLockCosts(out, locks, operations); err != nil {
			return input.Error{Err: err}
		}
	case format == "json":
		encoder := json.NewEncoder(s.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(locks)
	default:
		newLockReport(locks).print(out, path)
	}
	return out.flush()
}

const (
	// littleWaiting is the share of a profile's length below which all goroutines' waits together cannot matter much.
	littleWaiting = 0.05
	lockRows      = 5
	nameWidth     = 56
	pairWidth     = 37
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

func (r lockReport) print(out *printer, path string) {
	kind := "measured"
	if r.Forecast {
		kind = "forecast"
	}
	out.linef("%s: %s %s, %s acquisitions", endOf(path, 48), sample.Seconds(r.Seconds), kind, humanize.Comma(r.acquisitions))
	if len(r.Sites) == 0 {
		out.section("No metered lock was taken or waited for while the profile ran.")
		out.row("Check that the program was under load, and that its locks are metered.Mutex or metered.RWMutex.")
		return
	}
	r.printAnswer(out)
	r.printTables(out)
	out.section("Next  go tool pprof -http : -sample_index " + r.mainMeasure() + " " + shellescape.Quote(path))
}

func (r lockReport) isContended() bool {
	return len(r.Waits) > 0 && r.waited >= littleWaiting*r.Seconds
}

func (r lockReport) mainMeasure() string {
	if r.isContended() {
		return "delay"
	}
	return "hold"
}

func (r lockReport) printAnswer(out *printer) {
	switch {
	case r.isContended():
		worst := r.Waits[0]
		out.section(fmt.Sprintf("Goroutines waited %s for locks, which is %s of the profile's length.", sample.Seconds(r.waited), shareOf(r.waited, r.Seconds)))
		out.linef("%s of it: %s waits for %s.", shareOf(worst.Seconds, r.waited), shortName(worst.Waiter, pairWidth), shortName(worst.Holder, pairWidth))
	case len(r.Waits) == 0:
		out.section("Contention is not the problem: no goroutine waited for a lock.")
	default:
		out.section(fmt.Sprintf("Contention is not the problem: goroutines waited %s in all, %s of the profile's length.",
			sample.Seconds(r.waited), shareOf(r.waited, r.Seconds)))
	}
	if longest := r.Sites[0]; longest.HoldSeconds > 0 {
		out.linef("%s holds locks longest: %s of the time.", shortName(longest.Function, nameWidth), shareOf(longest.HoldSeconds, r.Seconds))
	}
	// At some 10 ns a lock, this many take 1% of a core even if none of them waits.
	const manyASecond = 1e6
	if busiest := r.mostTaken[0]; r.Seconds > 0 && float64(busiest.Acquisitions) >= manyASecond*r.Seconds {
		out.linef("%s locks %.1f million times a second: is it in a loop?",
			shortName(busiest.Function, 46), float64(busiest.Acquisitions)/r.Seconds/1e6)
	}
}

func (r lockReport) printTables(out *printer) {
	shown := r.Waits[:min(len(r.Waits), lockRows)]
	if len(shown) > 0 {
		out.section("Who waits", "for whom", "waited", "share", "waits")
	}
	for _, wait := range shown {
		out.row(shortName(wait.Waiter, pairWidth-3), shortName(wait.Holder, pairWidth-3),
			sample.Seconds(wait.Seconds), shareOf(wait.Seconds, r.waited), humanize.Comma(wait.Count))
	}
	if slices.ContainsFunc(shown, func(wait profiles.Wait) bool { return wait.Holder == metered.Unknown }) {
		out.row("An unknown holder took the lock untraced, as before the profile, and was not seen to release it.")
	}

	for i, site := range r.Sites {
		if i == lockRows || site.HoldSeconds <= 0 {
			break
		}
		if i == 0 {
			out.section("Who holds longest", "mode", "held", "of the time", "each")
		}
		out.row(shortName(site.Function, nameWidth), site.Mode, sample.Seconds(site.HoldSeconds), shareOf(site.HoldSeconds, r.Seconds),
			sample.Seconds(site.HoldSeconds/float64(max(site.Acquisitions, 1))))
	}

	for i, site := range r.mostTaken {
		if i == lockRows || site.Acquisitions <= 0 {
			break
		}
		if i == 0 {
			out.section("What is taken most", "mode", "acquisitions", "share", "waited")
		}
		out.row(shortName(site.Function, nameWidth), site.Mode, humanize.Comma(site.Acquisitions),
			shareOf(float64(site.Acquisitions), float64(r.acquisitions)), sample.Seconds(site.WaitSeconds))
	}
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
