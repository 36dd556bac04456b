package diff

import (
	"cmp"
	"fmt"
	"strings"
)

// settings are the header keys that change an experiment but not its benchmarks' names.
// go test leaves out some defaults that a results.txt has, so only for the others does absent mean none.
var settings = []struct {
	key           string
	alwaysWritten bool
}{
	{"cpu", false}, {"gomaxprocs", false}, {"duration", false}, {"workers", false}, {"reservations", false},
	{"cost-model", false}, {"max-lag", false}, {"long-window", false}, {"yarn-site", true},
	{"costs", true}, {"preempt-on", true}, {"speed", true}, {"unmetered", true}, {"queues", true}, {"topology", true},
}

// Mismatches names the settings in which two files differ.
func Mismatches(before, after *File) (warnings []string) {
	squeeze := strings.NewReplacer(" ", "", "µ", "u")
	for _, s := range settings {
		was, is := before.header.GetConfig(s.key), after.header.GetConfig(s.key)
		if squeeze.Replace(was) != squeeze.Replace(is) && (s.alwaysWritten || was != "" && is != "") {
			warnings = append(warnings, fmt.Sprintf("the files differ in %s: %s against %s", s.key, cmp.Or(was, "none"), cmp.Or(is, "none")))
		}
	}
	return warnings
}

// CheckKinds refuses to set forecasts against measurements, whose difference is the model's error and no regression.
func CheckKinds(before, after *File) error {
	kind := func(l line) string {
		if strings.Contains(l.name, "/forecast-cores=") {
			return "a forecast"
		}
		return "a measurement"
	}
	if was, is := kind(before.lines[0]), kind(after.lines[0]); was != is && !before.varies(kind) && !after.varies(kind) {
		return fmt.Errorf("OLD is %s and NEW is %s, which cannot be compared; make both with --forecast-cores, or neither", was, is)
	}
	return nil
}
