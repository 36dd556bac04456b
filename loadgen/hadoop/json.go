package hadoop

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
)

// jsonFile is a file of JSON objects being read. It keeps the first error,
// so that the code that reads an object need not check after each field.
type jsonFile struct {
	name string
	// line is where the current outermost object begins.
	line    int
	err     error
	ignored unmodelled
	notes   notes
}

// each visits objects that follow one another, as SLS writes them, or that are in one array.
func (f *jsonFile) each(data []byte, visit func(object)) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	inArray := bytes.HasPrefix(bytes.TrimSpace(data), []byte("["))
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	f.line = 1
	counted := 0
	// advance moves f.line to the next thing in the file, and returns the file from there.
	advance := func() []byte {
		rest := bytes.TrimLeft(data[decoder.InputOffset():], ", \t\r\n")
		f.line += bytes.Count(data[counted:len(data)-len(rest)], []byte("\n"))
		counted = len(data) - len(rest)
		return rest
	}
	for f.err == nil && decoder.More() {
		rest := advance()
		var fields map[string]json.RawMessage
		if err := decoder.Decode(&fields); err != nil {
			return f.malformed(rest, err)
		}
		visit(f.object("", fields))
	}
	if rest := string(bytes.TrimSpace(advance())); f.err == nil && inArray && rest != "]" {
		return fmt.Errorf("%s: line %d: expected the array to close and the file to end", f.name, f.line)
	} else if f.err == nil && !inArray && rest != "" {
		return fmt.Errorf("%s: line %d: expected a JSON object, found %.20q", f.name, f.line, rest)
	}
	return f.err
}

// malformed describes the fault in the object with which rest begins.
func (f *jsonFile) malformed(rest []byte, err error) error {
	var syntax *json.SyntaxError
	var wrongType *json.UnmarshalTypeError
	if errors.As(err, &wrongType) {
		return fmt.Errorf("%s: line %d: expected a JSON object, found %s", f.name, f.line, wrongType.Value)
	}
	// A decoder's offsets leave out what lies between values, so a new one finds the place.
	if again := json.NewDecoder(bytes.NewReader(rest)).Decode(new(json.RawMessage)); errors.As(again, &syntax) {
		f.line += bytes.Count(rest[:syntax.Offset-1], []byte("\n"))
		if cause := commonSlip(rest[:syntax.Offset-1], rest[syntax.Offset-1]); cause != "" {
			return fmt.Errorf("%s: line %d: %s", f.name, f.line, cause)
		}
	}
	return fmt.Errorf("%s: line %d: expected JSON objects one after another: %w", f.name, f.line, err)
}

// commonSlip names the cause of a syntax error at a byte, or returns "".
func commonSlip(before []byte, at byte) string {
	before = bytes.TrimSpace(before)
	switch {
	case at == '/' || at == '#':
		return "JSON has no comments; remove this one"
	case (at == '}' || at == ']') && bytes.HasSuffix(before, []byte(",")):
		return fmt.Sprintf("JSON allows no comma before %c; remove it", at)
	}
	return ""
}

// object is a JSON object. Reading a field removes it, so those that remain are not modelled.
type object struct {
	file   *jsonFile
	path   string
	fields map[string]json.RawMessage
	// nulls are the fields that count as missing.
	nulls []string
}

func (f *jsonFile) object(path string, fields map[string]json.RawMessage) object {
	o := object{file: f, path: path, fields: make(map[string]json.RawMessage, len(fields))}
	for key, raw := range fields {
		key = strings.ToLower(strings.TrimSpace(key))
		if string(raw) == "null" {
			o.nulls = append(o.nulls, key)
			continue
		}
		if o.has(key) {
			o.fail(key, "given twice")
		}
		o.fields[key] = raw
	}
	return o
}

func (o object) failed() bool { return o.file.err != nil }

func (o object) fail(key, format string, args ...any) {
	if !o.failed() {
		o.file.err = fmt.Errorf("%s: the object at line %d: %s%s: %s", o.file.name, o.file.line, o.path, key, fmt.Sprintf(format, args...))
	}
}

func (o object) has(key string) bool { return o.fields[key] != nil }

func (o object) need(keys ...string) {
	for _, key := range keys {
		if !o.has(key) {
			o.fail(key, "missing, and it has no default; the other fields are %s", text.Keys(o.fields))
		}
	}
}

func (o object) take(key string) json.RawMessage {
	raw := o.fields[key]
	delete(o.fields, key)
	return raw
}

// finish names the fields that were not read, other than those that would change nothing in SLS either.
func (o object) finish(inert ...string) {
	for _, key := range inert {
		delete(o.fields, key)
	}
	if len(o.fields) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(o.fields)) {
		if raw := string(o.fields[key]); raw != `""` && raw != "{}" {
			o.file.ignored.add(key)
		}
	}
}

// scalarText returns a string's contents, or the text of any other value.
func scalarText(raw json.RawMessage) string {
	var s string
	if len(raw) == 0 || raw[0] != '"' || json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return strings.TrimSpace(s)
}

func (o object) name(key, fallback string) string {
	raw := o.take(key)
	name := scalarText(raw)
	if name == "" && (raw == nil || fallback != "") {
		return fallback
	}
	if !scenario.ValidName(name) || raw[0] == '{' || raw[0] == '[' {
		o.fail(key, "expected a name of one line and at most %d bytes, found %.60s", scenario.MaxName, raw)
	}
	return name
}

// word reads a name whose letter case does not matter.
func (o object) word(key, fallback string) string { return strings.ToLower(o.name(key, fallback)) }

func (o object) parseNumber(key string, raw json.RawMessage, least, most float64) float64 {
	n, err := strconv.ParseFloat(scalarText(raw), 64)
	if err != nil || math.IsNaN(n) || n < least || n > most {
		o.fail(key, "expected a number from %.16g to %.16g, found %.60s", least, most, raw)
		return least
	}
	return n
}

func (o object) number(key string, fallback, least, most float64) float64 {
	if !o.has(key) {
		if slices.Contains(o.nulls, key) {
			o.file.notes.add(key, "these numbers are null in places, and have their defaults there")
		}
		return fallback
	}
	return o.parseNumber(key, o.take(key), least, most)
}

func (o object) integer(key string, fallback, least, most int64) int64 {
	n := o.number(key, float64(fallback), float64(least), float64(most))
	if n != math.Trunc(n) {
		o.fail(key, "expected a whole number, found %v", n)
	}
	return int64(n)
}

// long reads a whole number that may need all 64 bits, which a float would round.
func (o object) long(key string) int64 {
	if n, err := strconv.ParseInt(scalarText(o.fields[key]), 10, 64); err == nil {
		o.take(key)
		return n
	}
	const exact = 1<<53 - 1
	return o.integer(key, 0, -exact, exact)
}

func (o object) milliseconds(key string, least float64) time.Duration {
	return time.Duration(o.number(key, 0, least, float64(scenario.MaxTime.Milliseconds())) * float64(time.Millisecond))
}

// size reads the memory-mb and vcores that follow prefix.
func (o object) size(prefix string, fallback resource.Amount) resource.Amount {
	return resource.Amount{
		Memory: o.integer(prefix+"memory-mb", fallback.Memory, 1, scenario.MaxMemory),
		VCores: o.integer(prefix+"vcores", fallback.VCores, 1, scenario.MaxVCores),
	}
}

// items visits the elements of an array one at a time, so that a limit ends a long one early.
func (o object) items(key string, visit func(index int, raw json.RawMessage)) {
	raw := o.take(key)
	if raw == nil {
		return
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		o.fail(key, "expected an array, found %.60s", raw)
	}
	for i := 0; !o.failed() && decoder.More(); i++ {
		var item json.RawMessage
		if err := decoder.Decode(&item); err != nil || i == maxTasks {
			o.fail(key, "expected an array of at most %d values", maxTasks)
			return
		}
		visit(i, item)
	}
}

func (o object) child(key string, raw json.RawMessage) object {
	var fields map[string]json.RawMessage
	if raw != nil && json.Unmarshal(raw, &fields) != nil {
		o.fail(key, "expected an object, found %.60s", raw)
	}
	return o.file.object(o.path+key+".", fields)
}

// objects visits the elements of an array of objects, and returns their number.
func (o object) objects(key string, visit func(object)) (count int) {
	o.need(key)
	o.items(key, func(i int, raw json.RawMessage) {
		count++
		visit(o.child(key+"["+strconv.Itoa(i)+"]", raw))
	})
	return count
}

// someObjects is objects for an array that must not be empty.
func (o object) someObjects(key string, visit func(object)) {
	if o.objects(key, visit) == 0 {
		o.fail(key, "expected at least one entry")
	}
}

func (o object) numbers(key string, most float64) []float64 {
	var numbers []float64
	o.items(key, func(_ int, raw json.RawMessage) { numbers = append(numbers, o.parseNumber(key, raw, 0, most)) })
	return numbers
}
