package diff

import (
	"maps"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
)

// metric is one unit of one benchmark, in both files.
type metric struct {
	benchmark     string
	unit          sample.Unit
	better        sample.Direction
	exact         bool
	before, after []float64
	// paired says that the values are of forecasts, and have the same seeds in the same order.
	paired bool
}

// matcher sets the metrics of two files side by side, and notes in the report whatever it cannot.
type matcher struct {
	Gate
	before, after *File
	report        *Report
	metrics       []metric
}

func (m *matcher) matchAll() {
	name := naming(m.before, m.after)
	olds, news := m.before.group(name), m.after.group(name)
	for _, name := range slices.Sorted(maps.Keys(olds)) {
		if news[name] == nil {
			m.report.Missing = append(m.report.Missing, name)
		} else {
			m.match(name, olds[name], news[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(news)) {
		if olds[name] == nil {
			m.report.Added = append(m.report.Added, name)
		}
	}
}

func (m *matcher) match(name string, was, is []line) {
	tooFew := false
	for _, unit := range unitsOf(slices.Concat(was, is)) {
		found := metric{
			benchmark: name, unit: unit, exact: m.before.isExact(unit) || m.after.isExact(unit),
			better: direction(m.before, m.after, unit),
			before: valuesOf(was, unit), after: valuesOf(is, unit),
		}
		needed := decide.LeastSamples
		if found.exact {
			needed = 1
		}
		switch {
		case !m.tests(unit):
		case found.better == sample.Neither:
			m.noteUndirected(unit)
		case min(len(was), len(is)) < needed:
			tooFew = true
		case len(found.after) == 0 && len(found.before) == len(was):
			m.report.Missing = append(m.report.Missing, name+" "+string(unit))
		case len(found.before) == 0:
			m.report.Added = append(m.report.Added, name+" "+string(unit))
		case min(len(found.before), len(found.after)) < needed:
			m.report.Sparse = append(m.report.Sparse, name+" "+string(unit))
		default:
			if before, after := bySeed(was, is, unit); len(before) >= needed {
				found.before, found.after, found.paired = before, after, true
			}
			m.metrics = append(m.metrics, found)
		}
	}
	if tooFew {
		m.report.TooFew = append(m.report.TooFew, name)
	}
}

// noteUndirected passes over rmbench's own such units, which describe the load or the machine.
func (m *matcher) noteUndirected(unit sample.Unit) {
	if unit != sample.ProcsUnit && !slices.Contains(sample.Units(), unit) && !slices.Contains(m.report.Undirected, unit) {
		m.report.Undirected = append(m.report.Undirected, unit)
	}
}

func unitsOf(lines []line) []sample.Unit {
	units := map[sample.Unit]float64{}
	for _, l := range lines {
		maps.Copy(units, l.values)
	}
	return slices.Sorted(maps.Keys(units))
}

func valuesOf(lines []line, unit sample.Unit) (values []float64) {
	for _, l := range lines {
		if value, ok := l.values[unit]; ok {
			values = append(values, value)
		}
	}
	return values
}

// bySeed returns the values of the forecasts whose seeds both sides have.
func bySeed(was, is []line, unit sample.Unit) (before, after []float64) {
	olds := map[uint64]float64{}
	for _, l := range was {
		if value, ok := l.values[unit]; ok && l.isForecast() {
			olds[l.seed] = value
		}
	}
	for _, l := range is {
		old, shared := olds[l.seed]
		if value, ok := l.values[unit]; ok && shared {
			before, after = append(before, old), append(after, value)
		}
	}
	return before, after
}

// group returns the samples of each benchmark. A forecast that repeats a seed is the same sample again, and counts once.
func (f *File) group(name func(line) string) map[string][]line {
	groups := map[string][]line{}
	for _, l := range f.lines {
		isRepeat := func(earlier line) bool {
			return earlier.seed == l.seed && maps.Equal(earlier.values, l.values) && len(differences(earlier, l)) == 0
		}
		if key := name(l); !l.isForecast() || !slices.ContainsFunc(groups[key], isRepeat) {
			groups[key] = append(groups[key], l)
		}
	}
	return groups
}

// varies reports whether the file has more than one value of a field.
func (f *File) varies(field func(line) string) bool {
	return slices.ContainsFunc(f.lines, func(l line) bool { return field(l) != field(f.lines[0]) })
}

// naming keeps the package and the GOMAXPROCS suffix only where they tell benchmarks apart,
// so that a results.txt matches the output of go test.
func naming(before, after *File) func(line) string {
	pkg := func(l line) string { return l.heading["pkg"] }
	procs := func(l line) string { return l.procs }
	withPkg := before.varies(pkg) || after.varies(pkg)
	withProcs := before.varies(procs) || after.varies(procs)
	return func(l line) string {
		name := l.name
		if withPkg && pkg(l) != "" {
			name = pkg(l) + "." + name
		}
		if withProcs {
			name += l.procs
		}
		return name
	}
}
