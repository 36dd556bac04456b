package diff

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

var (
	// benchmarkName begins a result or a failure. As in go test, no small letter follows the word Benchmark.
	benchmarkName = regexp.MustCompile(`^\s*(?:--- FAIL: )?(Benchmark(?:[^\s\p{Ll}]\S*)?)(?:\s|$)`)
	// lostResult is what remains of a result when something printed into its line, or the benchmark failed, or was cut off.
	// A name with no tab after it is how go test -v announces one.
	lostResult = regexp.MustCompile(`^\s*Benchmark([^\s\p{Ll}]\S*)?( *\t|\s+\S)|^\s*--- FAIL: Benchmark|\s\d+\s+[\d.]+ ns/op|Benchmark\S+\s+\d+\s+\d\S* \S`)
	// failedPackage lost the benchmarks that it had not yet run.
	failedPackage = regexp.MustCompile(`^FAIL\s+(\S+)`)
	// failedBinary is how a test binary ends badly when it is run without go test.
	failedBinary = regexp.MustCompile(`^(FAIL($|:)|panic: |fatal error: )`)
	passed       = regexp.MustCompile(`^(PASS$|ok\s)`)
)

// lookForDamage is for a line that is neither a result nor a setting.
func (p *parser) lookForDamage(raw string) {
	trimmed := strings.TrimSpace(raw)
	name := benchmarkName.FindStringSubmatch(raw)
	if name != nil {
		p.latest = name[1]
	}
	switch failed := failedPackage.FindStringSubmatch(trimmed); {
	case failed != nil:
		p.Unread = append(p.Unread, p.fault("the benchmarks of %s failed", failed[1]))
		p.isOpen = false
	case failedBinary.MatchString(trimmed):
		if len(p.Unread) == 0 {
			p.Unread = append(p.Unread, p.fault("the benchmarks failed: %s", trimmed))
		}
		p.isOpen = false
	case passed.MatchString(trimmed):
		p.isOpen = false
	case strings.Contains(raw, "--- SKIP"):
	case lostResult.MatchString(raw):
		if name == nil && strings.Contains(raw, "Benchmark") { // behind something else
			p.latest = strings.Fields(raw[strings.Index(raw, "Benchmark"):])[0]
		}
		p.lose(p.number)
	case name != nil, strings.HasPrefix("Benchmark", trimmed):
		p.announced = p.number
	}
}

// lose notes that the latest benchmark has no result on a line.
func (p *parser) lose(number int) {
	if !p.lost[p.latest] {
		p.lost[p.latest] = true
		p.Unread = append(p.Unread, fmt.Errorf("%s:%d: cannot read the result of %s; it failed, was cut short, or had something else printed into its line",
			p.path, number, p.latest))
	}
}

// endRun is called at the end of the file, and of each file that was joined into it.
func (p *parser) endRun() {
	if p.announced > 0 {
		p.lose(p.announced)
	} else if p.isOpen && len(p.Unread) == 0 { // only a warning, since a script may have kept just some of the lines
		p.warn("go test's output has no PASS, so it may have been cut short")
	}
	p.announced, p.isOpen = 0, false
}

// lacksUsualUnit tells a last line that was cut off from one that has only lost its line break.
func (p *parser) lacksUsualUnit(last line) bool {
	samples, having := 0, map[sample.Unit]int{}
	for _, earlier := range p.lines {
		if earlier.name == last.name {
			samples++
			for unit := range earlier.values {
				having[unit]++
			}
		}
	}
	for unit, count := range having {
		if _, has := last.values[unit]; count == samples && !has {
			return true
		}
	}
	return false
}
