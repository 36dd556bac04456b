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
	data []byte
	// rest is the data from the current outermost object on, or from a syntax error in it.
	rest           []byte
	err            error
	ignored, notes notes
}

// readJSON visits the outermost objects of a trace or a topology.
func (f *Files) readJSON(name string, data []byte, visit func(object)) error {
	data, err := text.Decode(data, MaxJSONSize)
	file := jsonFile{data: data}
	if err == nil {
		err = file.each(visit)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	f.Warnings = slices.Concat(f.Warnings, file.ignored.warnings(name), file.notes.warnings(name))
	return nil
}

func (f *jsonFile) line() int { return 1 + bytes.Count(f.data[:len(f.data)-len(f.rest)], []byte("\n")) }

// each visits objects that follow one another, as SLS writes them, or that are in one array.
func (f *jsonFile) each(visit func(object)) error {
	const spaces = " \t\r\n"
	decoder := json.NewDecoder(bytes.NewReader(f.data))
	inArray := bytes.HasPrefix(bytes.TrimLeft(f.data, spaces), []byte("["))
	if inArray {
		_, f.err = decoder.Token()
	}
	for f.err == nil {
		f.rest = bytes.TrimLeft(f.data[decoder.InputOffset():], ","+spaces)
		if !decoder.More() {
			break
		}
		var fields map[string]json.RawMessage
		if err := decoder.Decode(&fields); err != nil {
			return f.malformed(err)
		}
		visit(f.object("", fields))
	}
	switch rest := bytes.TrimSpace(f.rest); {
	case f.err != nil:
	case inArray && string(rest) != "]":
		return fmt.Errorf("line %d: expected the array to close and the file to end", f.line())
	case !inArray && len(rest) > 0:
		return fmt.Errorf("line %d: expected a JSON object, found %.20q", f.line(), rest)
	}
	return f.err
}

// malformed describes the fault in the current object, by its cause if that is a common slip.
func (f *jsonFile) malformed(err error) error {
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: expected a JSON object, found %s", f.line(), wrongType.Value)
	}
	// A decoder's offsets leave out what lies between values, so a new one finds the place.
	again := json.NewDecoder(bytes.NewReader(f.rest)).Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](again); ok {
		before := bytes.TrimSpace(f.rest[:syntax.Offset-1])
		f.rest = f.rest[syntax.Offset-1:]
		switch at := f.rest[0]; {
		case at == '/' || at == '#':
			return fmt.Errorf("line %d: JSON has no comments; remove this one", f.line())
		case (at == '}' || at == ']') && bytes.HasSuffix(before, []byte(",")):
			return fmt.Errorf("line %d: JSON allows no comma before %c; remove it", f.line(), at)
		}
	}
	return fmt.Errorf("line %d: expected JSON objects one after another: %w", f.line(), err)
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
		o.file.err = fmt.Errorf("the object at line %d: %s%s: %s", o.file.line(), o.path, key, fmt.Sprintf(format, args...))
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
	if len(o.fields) == 0 { // as for most of a large trace
		return
	}
	for _, key := range slices.Sorted(maps.Keys(o.fields)) {
		if raw := string(o.fields[key]); raw != `""` && raw != "{}" && !slices.Contains(inert, key) {
			o.file.ignored.add(key, notModelled)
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

// choice reads one of the known words in any letter case, and returns it in lower case. The first is the default.
func (o object) choice(key, what string, known ...string) string {
	word := strings.ToLower(o.name(key, known[0]))
	if !slices.ContainsFunc(known, func(name string) bool { return strings.ToLower(name) == word }) {
		o.fail(key, "unknown %s %q; the known ones are %s", what, word, text.List(known))
	}
	return word
}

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
func (o object) items(key string, visit func(place string, raw json.RawMessage)) {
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
		visit(key+"["+strconv.Itoa(i)+"]", item)
	}
}

func (o object) child(key string, raw json.RawMessage) object {
	var fields map[string]json.RawMessage
	if raw != nil && json.Unmarshal(raw, &fields) != nil {
		o.fail(key, "expected an object, found %.60s", raw)
	}
	return o.file.object(o.path+key+".", fields)
}

// objects visits the elements of an array of objects, which must have some.
func (o object) objects(key string, visit func(object)) {
	o.need(key)
	isEmpty := true
	o.items(key, func(place string, raw json.RawMessage) {
		isEmpty = false
		visit(o.child(place, raw))
	})
	if isEmpty {
		o.fail(key, "expected at least one entry")
	}
}

func (o object) numbers(key string, most float64) []float64 {
	var numbers []float64
	o.items(key, func(_ string, raw json.RawMessage) { numbers = append(numbers, o.parseNumber(key, raw, 0, most)) })
	return numbers
}
