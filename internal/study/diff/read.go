package diff

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/text"
)

const maxFileBytes = 256 << 20

// File is the content of a file in Go's benchmark format.
type File struct {
	// Unread has one fault for each benchmark that failed, or whose result could not be read. A gate must not pass it.
	Unread []error
	header *benchfmt.Result // the first, for its settings
	lines  []line
	units  benchfmt.UnitMetadataMap
}

// line is one sample of one benchmark.
type line struct {
	pkg, name, procs string
	values           map[sample.Unit]float64
}

// ReadFile reads a results.txt or the output of go test -bench.
func ReadFile(path string) (*File, error) {
	data, err := text.ReadFile(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return read(data, path)
}

func read(data []byte, path string) (*File, error) {
	data, err := text.Decode(data, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var file File
	understood := map[int]bool{}
	reader := benchfmt.NewReader(bytes.NewReader(data), path)
	for reader.Scan() {
		if record, ok := reader.Result().(*benchfmt.Result); ok {
			_, number := record.Pos()
			understood[number] = true
			if err := file.add(record); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, number, err)
			}
		}
	}
	if err := reader.Err(); err != nil {
		return nil, err
	}
	file.Unread = unread(string(data), path, understood)
	switch {
	case len(file.lines) > 0:
	case len(file.Unread) > 0:
		return nil, errors.Join(file.Unread...)
	default:
		return nil, errors.New(path + " has no benchmark results; expected a results.txt or the output of go test -bench")
	}
	file.units = reader.Units()
	return &file, nil
}

var (
	// benchmarkName begins a result or a failure. As in go test, no small letter follows the word Benchmark.
	benchmarkName = regexp.MustCompile(`^\s*(?:--- FAIL: )?(Benchmark(?:[^\s\p{Ll}]\S*)?)(?:\s|$)`)
	// lostResult is what remains of a result when the benchmark printed into its line, failed, or was cut off.
	// A name with nothing after it is how go test -v announces one.
	lostResult = regexp.MustCompile(`^\s*Benchmark([^\s\p{Ll}]\S*)?(\t|\s+\S)|^\s*--- FAIL: Benchmark|\s\d+\s+[\d.]+ ns/op`)
	// failedPackage lost the benchmarks that it had not yet run.
	failedPackage = regexp.MustCompile(`^FAIL\s+(\S+)`)
)

// unread finds the results that the format's reader passed over, most of them in silence.
func unread(data, path string, understood map[int]bool) (faults []error) {
	named := map[string]bool{}
	name, number := "a benchmark", 0
	for line := range strings.Lines(data) {
		number++
		line = strings.TrimRight(line, "\r\n")
		if match := benchmarkName.FindStringSubmatch(line); match != nil {
			name = match[1]
		}
		if match := failedPackage.FindStringSubmatch(line); match != nil {
			faults = append(faults, fmt.Errorf("%s:%d: the benchmarks of %s failed", path, number, match[1]))
		}
		if !understood[number] && !named[name] && lostResult.MatchString(line) && !strings.Contains(line, "--- SKIP") {
			named[name] = true
			faults = append(faults, fmt.Errorf("%s:%d: cannot read the result of %s; it failed, or something else was printed into its line", path, number, name))
		}
	}
	return faults
}

func (f *File) add(result *benchfmt.Result) error {
	if f.header == nil {
		f.header = result.Clone()
	}
	base, parts := result.Name.Parts()
	measured := line{pkg: result.GetConfig("pkg"), name: string(base), values: map[sample.Unit]float64{}}
	for _, part := range parts {
		switch {
		case string(part) == "/strategy="+sample.NoScheduler:
			return nil // the noise floor measures the machine
		case part[0] == '-':
			measured.procs = string(part)
		default:
			measured.name += string(part)
		}
	}
	for _, v := range result.Values {
		// The reader leaves a zero in its original unit.
		value, unit := benchunit.Tidy(v.Value, v.Unit)
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("%s is %v; expected a finite number", unit, value)
		}
		measured.values[sample.Unit(unit)] = value
	}
	f.lines = append(f.lines, measured)
	return nil
}

// varies reports whether the file has more than one value of a field.
func (f *File) varies(field func(line) string) bool {
	return slices.ContainsFunc(f.lines, func(l line) bool { return field(l) != field(f.lines[0]) })
}

// group returns the samples of each benchmark.
func (f *File) group(name func(line) string) map[string][]map[sample.Unit]float64 {
	groups := map[string][]map[sample.Unit]float64{}
	for _, measured := range f.lines {
		groups[name(measured)] = append(groups[name(measured)], measured.values)
	}
	return groups
}

// naming keeps the package and the GOMAXPROCS suffix only where they tell benchmarks apart,
// so that a results.txt matches the output of go test.
func naming(before, after *File) func(line) string {
	pkg := func(l line) string { return l.pkg }
	procs := func(l line) string { return l.procs }
	withPkg := before.varies(pkg) || after.varies(pkg)
	withProcs := before.varies(procs) || after.varies(procs)
	return func(l line) string {
		name := l.name
		if withPkg && l.pkg != "" {
			name = l.pkg + "." + name
		}
		if withProcs {
			name += l.procs
		}
		return name
	}
}
