package diff

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/text"
)

const maxFileBytes = 256 << 20

// colorCode is in the output of a wrapper of go test, and in the log of many a CI.
var colorCode = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// File is the content of a file in Go's benchmark format, or of several that were joined.
type File struct {
	// Unread has one fault for each benchmark that failed, or whose result could not be read. A gate must not pass it.
	Unread []error
	// Warnings say what the file is known to lack.
	Warnings []string

	path  string
	lines []line
	units benchfmt.UnitMetadataMap
}

// line is one sample of one benchmark.
type line struct {
	number  int
	heading heading
	// procs is the suffix that go test gives the name, such as -8.
	name, procs string
	seed        uint64
	values      map[sample.Unit]float64
}

func (l line) isForecast() bool { return strings.Contains(l.name, "/forecast-cores=") }

// ReadFile reads a results.txt, a result folder or the output of go test -bench.
func ReadFile(path string) (*File, error) {
	var study *folder.Study
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		study, _ = folder.Load(path) // a folder that has only its results.txt will do
		path = filepath.Join(path, folder.ResultsFile)
	}
	data, err := text.ReadFile(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	file, err := read(data, path)
	if err == nil && study != nil { // the results.txt of an earlier release does not say
		for _, gap := range study.Gaps() {
			file.warn(gap)
		}
	}
	return file, err
}

func (f *File) warn(gap string) {
	if warning := f.path + ": " + gap; !slices.Contains(f.Warnings, warning) {
		f.Warnings = append(f.Warnings, warning)
	}
}

func read(data []byte, path string) (*File, error) {
	data, err := text.Decode(data, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := parser{File: &File{path: path}, firstSeed: 1, taken: map[string]uint64{}, lost: map[string]bool{}, latest: "a benchmark"}
	for raw := range strings.Lines(string(colorCode.ReplaceAll(data, nil))) {
		p.number++
		if err := p.take(raw); err != nil {
			return nil, p.fault("%w", err)
		}
	}
	p.endRun()
	p.units = p.records.Units()
	switch {
	case len(p.lines) > 0:
		return p.File, p.checkPooling()
	case len(p.Unread) > 0:
		return nil, errors.Join(p.Unread...)
	}
	return nil, errors.New(path + " has no benchmark results; expected a results.txt or the output of go test -bench")
}

// parser hands the format's own reader one line at a time. Left to itself that reader would pass over
// a damaged line in silence, stop at a long one, and keep one run's settings for the next that lacks them.
type parser struct {
	*File
	records benchfmt.Reader
	number  int

	heading heading
	next    heading // the settings since the latest result
	isOpen  bool    // go test has printed results, and not yet its PASS or FAIL

	firstSeed uint64
	taken     map[string]uint64 // samples of each benchmark since that seed

	latest    string          // the latest benchmark to be named
	announced int             // the number of a line that has only that name, until another line follows it
	lost      map[string]bool // the benchmarks that Unread names
}

func (p *parser) fault(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", p.path, p.number, fmt.Errorf(format, args...))
}

func (p *parser) take(raw string) error {
	raw = strings.TrimPrefix(raw, "\ufeff") // each of several joined files may have the mark
	trimmed := strings.TrimSpace(raw)
	if trimmed == "" {
		return nil
	}
	if key, value, ok := setting(raw); ok {
		p.set(key, value)
		return nil
	}
	p.announced = 0
	if seed, ok := strings.CutPrefix(trimmed, sample.SeedPrefix); ok {
		p.countFrom(seed)
	} else if gap, ok := strings.CutPrefix(trimmed, folder.GapPrefix); ok {
		p.warn(gap)
	} else if result := p.parse(trimmed); result != nil {
		return p.add(result, strings.HasSuffix(raw, "\n"))
	} else {
		p.lookForDamage(raw)
	}
	return nil
}

func (p *parser) set(key, value string) {
	if key == "goos" {
		p.endRun()
	}
	if key == "seed" {
		p.countFrom(value)
		return
	}
	if p.next == nil {
		p.next = heading{}
	}
	p.next[key] = value
}

func (p *parser) countFrom(seed string) {
	if first, err := strconv.ParseUint(strings.TrimSpace(seed), 10, 64); err == nil {
		p.firstSeed = first
		clear(p.taken)
	}
}

// parse returns nil for any line but a sound result. The reader keeps what Unit lines say.
func (p *parser) parse(trimmed string) (result *benchfmt.Result) {
	isUnit := strings.HasPrefix(trimmed, "Unit ") && strings.Contains(trimmed, "=")
	if !isUnit && !strings.HasPrefix(trimmed, "Benchmark") {
		return nil
	}
	p.records.Reset(strings.NewReader(trimmed), p.path)
	for p.records.Scan() {
		switch record := p.records.Result().(type) {
		case *benchfmt.Result:
			result = record
		case *benchfmt.SyntaxError:
			if isUnit {
				p.Unread = append(p.Unread, p.fault("%s", record.Msg))
			}
		}
	}
	return result
}

func (p *parser) add(result *benchfmt.Result, ended bool) error {
	p.heading, p.next = p.heading.followedBy(p.next), nil
	p.isOpen = p.heading.isGoTest()
	p.latest = "Benchmark" + result.Name.String()
	base, parts := result.Name.Parts()
	measured := line{number: p.number, heading: p.heading, name: string(base), values: map[sample.Unit]float64{}}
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
	if !ended && p.lacksUsualUnit(measured) {
		p.lose(p.number)
		return nil
	}
	measured.seed = p.firstSeed + p.taken[p.latest]
	p.taken[p.latest]++
	p.lines = append(p.lines, measured)
	return nil
}
