package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/text"
)

// heading is the settings that stand above a result. Lines share one, so it is never changed.
type heading map[string]string

// presence says when a setting is written, and so what its absence means.
type presence int

const (
	ifKnown presence = iota + 1 // absent says nothing
	ifGiven                     // absent is the default
	// spelledOut is ifGiven in the output of go test, while a results.txt has the default too.
	spelledOut
)

// settings are the keys that change an experiment but not its benchmarks' names. Any other may be a date, or a line of a log.
var settings = func() map[string]presence {
	all := map[string]presence{"costs": spelledOut, "cpu-costs-paid": spelledOut, "max-lag": ifKnown, "long-window": ifKnown}
	for _, flag := range input.Flags() {
		switch flag.Record {
		case input.AsGiven:
			all[flag.Name] = ifGiven
		case input.Resolved:
			all[flag.Name] = spelledOut
		case input.Apart:
		}
		if flag.NamesFile() {
			all[text.DigestKey(flag.Name)] = ifKnown
		}
	}
	for _, key := range machineKeys {
		all[key] = ifKnown
	}
	all["pkg"] = ifKnown
	return all
}()

// machineKeys mean nothing to a forecast.
var machineKeys = []string{"goos", "goarch", "cpu", "cores", "gomaxprocs", "go"}

func setting(raw string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(raw, ":")
	isLog := strings.HasPrefix(key, "    ") // go test indents one so, where a stray space or two do no harm
	key = strings.TrimSpace(key)
	if !ok || isLog || settings[key] == 0 && key != "seed" {
		return "", "", false
	}
	return key, folder.Abridge(strings.TrimSpace(value)), true
}

// followedBy applies later settings. Those that begin another run's output replace all before them.
func (h heading) followedBy(next heading) heading {
	if next == nil {
		return h
	}
	if next["goos"] != "" {
		return next
	}
	merged := heading{}
	maps.Copy(merged, h)
	maps.Copy(merged, next)
	return merged
}

// isGoTest relies on go test naming the package, which a results.txt does not.
func (h heading) isGoTest() bool { return h["pkg"] != "" }

func (l line) setting(key string) string {
	switch {
	case l.isForecast() && slices.Contains(machineKeys, key):
		return ""
	case key == "gomaxprocs" && l.procs != "":
		return l.procs[1:]
	case key == "gomaxprocs" && l.heading.isGoTest():
		return "1"
	}
	return l.heading[key]
}

var (
	settingKeys = slices.Sorted(maps.Keys(settings))
	squeeze     = strings.NewReplacer(" ", "", "µ", "u")
)

// differences reads like "workers: 1 against 2".
func differences(a, b line) (all []string) {
	for _, key := range settingKeys {
		was, is := a.setting(key), b.setting(key)
		if was == is || squeeze.Replace(was) == squeeze.Replace(is) {
			continue
		}
		absenceTells := settings[key] == ifGiven || settings[key] == spelledOut && a.heading.isGoTest() == b.heading.isGoTest()
		if was != "" && is != "" || absenceTells {
			name := strings.Replace(key, "gomaxprocs", "GOMAXPROCS", 1)
			all = append(all, fmt.Sprintf("%s: %s against %s", name, cmp.Or(was, "none"), cmp.Or(is, "none")))
		}
	}
	return all
}

// checkPooling refuses a file in which one benchmark has samples of different experiments.
func (f *File) checkPooling() error {
	groups := f.group(naming(f, f))
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		first, seeds := groups[name][0], map[uint64]int{}
		for _, other := range groups[name] {
			if differ := differences(first, other); len(differ) > 0 {
				return fmt.Errorf("%s:%d: this sample of %s cannot be pooled with that on line %d, since they differ in %s; join only the results of one experiment",
					f.path, other.number, name, first.number, strings.Join(differ, ", and in "))
			}
			if earlier := seeds[other.seed]; earlier > 0 && other.isForecast() {
				return fmt.Errorf("%s:%d: this forecast of %s has the seed of that on line %d, but other figures; join only the results of one experiment",
					f.path, other.number, name, earlier)
			}
			seeds[other.seed] = other.number
		}
	}
	return nil
}

// Mismatches names the settings in which the two sides of any benchmark differ.
func Mismatches(before, after *File) (warnings []string) {
	name := naming(before, after)
	olds, news := before.group(name), after.group(name)
	for _, name := range slices.Sorted(maps.Keys(olds)) {
		if news[name] == nil {
			continue
		}
		for _, differ := range differences(olds[name][0], news[name][0]) {
			if warning := "the files differ in " + differ; !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// CheckComparable refuses to set forecasts against measurements, whose difference is the model's
// error and no regression, and files that disagree about which way a unit is better.
func CheckComparable(before, after *File) error {
	kind := func(l line) string {
		if l.isForecast() {
			return "a forecast"
		}
		return "a measurement"
	}
	if was, is := kind(before.lines[0]), kind(after.lines[0]); was != is && !before.varies(kind) && !after.varies(kind) {
		return fmt.Errorf("OLD is %s and NEW is %s, which cannot be compared; make both with --forecast-cores, or neither", was, is)
	}
	for key, was := range before.units {
		if is := after.units[key]; key.Key == "better" && is != nil && is.Value != was.Value {
			return fmt.Errorf("OLD has 'Unit %s better=%s' and NEW has better=%s; make them agree", was.OrigUnit, was.Value, is.Value)
		}
	}
	return nil
}
