package hadoop

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rmbench/rmbench/loadgen/scenario"
)

// settings reads typed values from properties. It keeps the first error, and notes which keys were read.
type settings struct {
	file       string
	properties map[string]property
	read       map[string]bool
	err        error
	notes      notes
}

func newSettings(file string, properties map[string]property) settings {
	return settings{file: file, properties: properties, read: map[string]bool{}}
}

var variable = regexp.MustCompile(`\$\{[^}$\s]+\}`)

// lookup returns a value, with each ${key} and ${env.NAME} replaced, or "".
func (s *settings) lookup(key string) string {
	const mostReplacements, longest = 20, 1 << 16
	value := s.properties[key].value
	if value != "" {
		s.read[key] = true
	}
	for range mostReplacements {
		reference := variable.FindString(value)
		if reference == "" {
			return strings.TrimSpace(value)
		}
		replacement, ok := s.variable(reference[2 : len(reference)-1])
		if !ok || len(replacement) > longest {
			break
		}
		value = strings.Replace(value, reference, replacement, 1)
	}
	if reference := variable.FindString(value); reference != "" {
		s.fail(key, "%.100s cannot be resolved from these files or the environment", reference)
	}
	return value
}

// variable follows the shell for the environment: NAME:-x is x if NAME is unset or empty, and NAME-x only if it is unset.
func (s *settings) variable(name string) (value string, ok bool) {
	if inEnvironment, isEnv := strings.CutPrefix(name, "env."); isEnv {
		inEnvironment, fallback, hasFallback := strings.Cut(inEnvironment, "-")
		inEnvironment, ifEmpty := strings.CutSuffix(inEnvironment, ":")
		if value, ok = os.LookupEnv(inEnvironment); hasFallback && (!ok || ifEmpty && value == "") {
			return fallback, true
		} else if ok {
			return value, true
		}
	}
	p, ok := s.properties[name]
	s.read[name] = true
	return p.value, ok
}

func (s *settings) fail(key, format string, args ...any) {
	if s.err != nil {
		return
	}
	place := s.file
	if p, ok := s.properties[key]; ok {
		place = fmt.Sprintf("%s: line %d", p.file, p.line)
	}
	s.err = fmt.Errorf("%s: %s: %s", place, key, fmt.Sprintf(format, args...))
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
