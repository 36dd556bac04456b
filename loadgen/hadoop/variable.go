package hadoop

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

var variable = regexp.MustCompile(`\$\{[^}$\s]+\}`)

// expansion is a value with its variables replaced. It knows which bytes came from the environment, so that
// they can be kept out of all that is printed or stored: the file may be someone else's.
type expansion struct {
	text string
	// sources has, for each byte of text, 0 or one more than an index of references. It is nil until a variable is replaced.
	sources    []uint8
	references []string
}

// expand replaces each ${key} and ${env.NAME}, innermost first and again in what replaces it, as Hadoop does.
func (s *settings) expand(key string) expansion {
	const mostReplacements, longest = 20, 1 << 16
	e := expansion{text: s.properties[key].value}
	if e.text != "" {
		s.read[key] = true
	}
	at := variable.FindStringIndex(e.text)
	for i := 0; at != nil && i < mostReplacements; i++ {
		value, fromEnvironment, ok := s.variable(e.text[at[0]+len("${") : at[1]-len("}")])
		if !ok || len(value) > longest {
			break
		}
		e.replace(at[0], at[1], value, fromEnvironment)
		at = variable.FindStringIndex(e.text)
	}
	if at != nil {
		s.fail(key, "%.100s cannot be resolved from these files or the environment", e.shown(at[0], at[1]))
	}
	if e.references != nil {
		s.fromEnvironment[key] = true
	}
	return e
}

// variable follows the shell for the environment: NAME:-x is x if NAME is unset or empty, and NAME-x only if it is unset.
func (s *settings) variable(name string) (value string, fromEnvironment, ok bool) {
	if rest, isEnv := strings.CutPrefix(name, "env."); isEnv {
		rest, fallback, hasFallback := strings.Cut(rest, "-")
		ifEmpty := false
		if hasFallback {
			rest, ifEmpty = strings.CutSuffix(rest, ":")
		}
		value, isSet := os.LookupEnv(rest)
		switch {
		case hasFallback && (!isSet || ifEmpty && value == ""):
			return fallback, false, true
		case isSet:
			return value, true, true
		}
	}
	p := s.properties[name]
	s.read[name] = true
	return p.value, false, p.hasValue
}

// replace puts a value in place of the reference from start to end. If the environment
// chose any of the reference, then the value would give it away, and is hidden too.
func (e *expansion) replace(start, end int, value string, fromEnvironment bool) {
	if e.sources == nil {
		e.sources = make([]uint8, len(e.text))
	}
	var source uint8
	if fromEnvironment || slices.Max(e.sources[start:end]) > 0 {
		source = e.sourceFor(e.shown(start, end))
	}
	e.text = e.text[:start] + value + e.text[end:]
	e.sources = slices.Replace(e.sources, start, end, slices.Repeat([]uint8{source}, len(value))...)
}

func (e *expansion) sourceFor(reference string) uint8 {
	if !slices.Contains(e.references, reference) {
		e.references = append(e.references, reference)
	}
	return uint8(slices.Index(e.references, reference) + 1)
}

// shown is a part of the text, with what came from the environment put back as the file wrote it.
func (e *expansion) shown(start, end int) string {
	if e.references == nil {
		return e.text[start:end]
	}
	var shown strings.Builder
	for i := start; i < end; i++ {
		switch source := e.sources[i]; {
		case source == 0:
			shown.WriteByte(e.text[i])
		case i == start || source != e.sources[i-1]:
			shown.WriteString(e.references[source-1])
		}
	}
	return shown.String()
}

// items calls visit for each part between commas, without its spaces, until that returns false.
func (e *expansion) items(visit func(item, shown string) bool) {
	start := 0
	for part := range strings.SplitSeq(e.text, ",") {
		item := strings.TrimSpace(part)
		at := start + strings.Index(part, item)
		if item != "" && !visit(item, e.shown(at, at+len(item))) {
			return
		}
		start += len(part) + len(",")
	}
}
