package hadoop

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rmbench/rmbench/loadgen/scenario"
)

// settings reads typed values from properties. It keeps the first error, and notes which keys were read.
type settings struct {
	file       string
	properties properties
	read       map[string]bool
	// fromEnvironment holds the keys whose values use the environment.
	fromEnvironment map[string]bool
	// shownPaths maps the path of each queue read so far to the one that is printed. They differ where the environment gave a name.
	shownPaths map[string]string
	err        error
	notes      notes
}

func newSettings(file string, properties properties) settings {
	return settings{
		file: file, properties: properties,
		read: map[string]bool{}, fromEnvironment: map[string]bool{}, shownPaths: map[string]string{},
	}
}

// lookup returns a value with its variables replaced, or "". It may hold the environment's text, so no message may quote it.
func (s *settings) lookup(key string) string { return strings.TrimSpace(s.expand(key).text) }

// shownKey is a key with its queue's path as it may be printed.
func (s *settings) shownKey(key string) string {
	rest, ok := strings.CutPrefix(key, schedulerKeys)
	for end := len(rest); ok && end > 0; end = strings.LastIndexByte(rest[:end], '.') {
		if shown, found := s.shownPaths[rest[:end]]; found {
			return schedulerKeys + shown + rest[end:]
		}
	}
	return key
}

// shortKey is that, without the prefix that all the scheduler's keys have.
func (s *settings) shortKey(key string) string {
	return strings.TrimPrefix(s.shownKey(key), schedulerKeys)
}

// figure formats for a message what was worked out from capacities, unless one of those came from the environment.
func (s *settings) figure(format string, value any) string {
	for key := range s.fromEnvironment {
		if strings.HasSuffix(key, "capacity") {
			return "an amount that depends on the environment"
		}
	}
	return fmt.Sprintf(format, value)
}

func (s *settings) fail(key, format string, args ...any) {
	if s.err != nil {
		return
	}
	place := s.file
	if p := s.properties[key]; p.hasValue {
		place = fmt.Sprintf("%s: line %d", p.file, p.line)
	}
	s.err = fmt.Errorf("%s: %s: %s", place, s.shownKey(key), fmt.Sprintf(format, args...))
}

func (s *settings) has(key string) bool { return s.properties[key].value != "" }

func (s *settings) expected(key, what string) {
	s.fail(key, "expected %s, found %.60q", what, s.properties[key].value)
}

// parseNumber reads a number as Java does, which allows a suffix such as 0.1f.
func parseNumber(value string, least, most float64) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimRight(value, "fFdD")), 64)
	return n, err == nil && least <= n && n <= most
}

func (s *settings) number(key string, fallback, least, most float64) float64 {
	value := s.lookup(key)
	if value == "" {
		return fallback
	}
	n, ok := parseNumber(value, least, most)
	if !ok {
		s.expected(key, fmt.Sprintf("a number from %.12g to %.12g", least, most))
		return fallback
	}
	return n
}

func (s *settings) integer(key string, fallback, least, most int64) int64 {
	n := s.number(key, float64(fallback), float64(least), float64(most))
	if n != float64(int64(n)) {
		s.expected(key, "a whole number")
	}
	return int64(n)
}

// limit reads a count for which -1 means that there is none.
func (s *settings) limit(key string, fallback int) int {
	return int(min(s.integer(key, int64(fallback), -1, 1<<31-1), scenario.MaxCount))
}

func (s *settings) milliseconds(key string, fallback time.Duration, least int64) time.Duration {
	if s.lookup(key) == "" {
		return fallback
	}
	return time.Duration(s.integer(key, least, least, scenario.MaxTime.Milliseconds())) * time.Millisecond
}

// either reads one of two words in any letter case, and reports whether it is the second.
func (s *settings) either(key string, fallback bool, first, second string) bool {
	value := s.lookup(key)
	if value == "" {
		return fallback
	}
	if !strings.EqualFold(value, first) && !strings.EqualFold(value, second) {
		s.expected(key, first+" or "+second)
	}
	return strings.EqualFold(value, second)
}

func (s *settings) flag(key string, fallback bool) bool {
	return s.either(key, fallback, "false", "true")
}
