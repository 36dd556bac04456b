package hadoop

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/rmbench/rmbench/loadgen/text"
)

// property is one setting of a Hadoop configuration file.
type property struct {
	value string
	// hasValue is true of a blank value too. A property without one is kept only if it is final.
	hasValue      bool
	file          string
	line          int
	final, ofSite bool
}

// properties are by key.
type properties map[string]property

// add lets a property replace an earlier one, unless that is final. One without a value can only make the earlier final.
func (all properties) add(key string, p property) {
	switch earlier := all[key]; {
	case earlier.final:
	case p.hasValue:
		all[key] = p
	case p.final:
		earlier.final = true
		all[key] = earlier
	}
}

// totals are what a file and its includes have used of the limits.
type totals struct{ files, size, entityUses int }

// propertyReader reads one configuration file and those that it includes.
type propertyReader struct {
	// kind is the usual name of such a file.
	kind       string
	read       func(path string, limit int) ([]byte, error)
	properties properties
	// including holds the files that are being read, outermost first.
	including []string
	totals    totals
	skipped   notes
}

// xmlFile is a configuration file with its includes. Its name is empty if none was read.
type xmlFile struct {
	name       string
	properties properties
	warnings   []string
}

func (f *Files) readXML(name string, raw []byte, kind string) (xmlFile, error) {
	r := propertyReader{kind: kind, read: f.ReadIncluded, properties: properties{}, totals: totals{size: len(raw)}}
	if r.read == nil {
		r.read = func(path string, limit int) ([]byte, error) { return new(text.Files).ReadIncluded("", path, limit) }
	}
	err := r.readFile(name, raw)
	return xmlFile{name, r.properties, r.skipped.warnings(name)}, err
}

func (r *propertyReader) readFile(name string, raw []byte) error {
	data, err := text.Decode(raw, MaxXMLSize)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	// The decoder's errors quote what they stumble on, and a process's environment can be included as a file.
	if bytes.IndexByte(data, 0) >= 0 {
		return fmt.Errorf("%s: expected a %s, found binary data, or UTF-16 without a byte-order mark", name, r.kind)
	}
	// An included file may hold bare properties.
	f := fileReader{propertyReader: r, name: name, opened: len(r.including) > 0}
	f.entities = entities{declared: map[string]entity{}, marks: map[string]string{}, totals: &r.totals}
	f.decoder = f.entities.newDecoder(data)
	f.decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		// A byte-order mark has been acted on, and outranks the declaration.
		if !bytes.Equal(data, raw) {
			return input, nil
		}
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	if err := f.entities.read(f.decoder, f.visit); err != nil {
		return fmt.Errorf("%s: line %d: %w", name, f.line(), err)
	}
	if !f.opened {
		return fmt.Errorf("%s: expected a %s, found no <configuration> element", name, r.kind)
	}
	return nil
}

// fileReader takes one file's elements as Hadoop's Configuration does: by their names alone, wherever they are nested.
type fileReader struct {
	*propertyReader
	name     string
	decoder  *xml.Decoder
	entities entities
	opened   bool

	// Of the latest property.
	key     string
	current property
	text    []byte // since a name, value, final, source or tag last began
	// inDescription counts the open descriptions, whose markup is not worth a warning.
	inDescription int
}

func (f *fileReader) line() int {
	line, _ := f.decoder.InputPos()
	return line
}

func (f *fileReader) visit(decoder *xml.Decoder, token xml.Token) error {
	switch token := token.(type) {
	case xml.Directive:
		return f.entities.declare(string(token))
	case xml.StartElement:
		return f.start(decoder, token)
	case xml.CharData:
		f.text = append(f.text, token...)
	case xml.EndElement:
		f.end(token.Name.Local)
	}
	return nil
}

const skippedElements = "as in Hadoop, these elements are skipped"

func (f *fileReader) start(decoder *xml.Decoder, element xml.StartElement) error {
	switch tag := element.Name.Local; {
	case tag == "configuration":
		f.opened = true
	case tag == "allocations" && !f.opened:
		return fmt.Errorf("expected a %s, found a Fair Scheduler allocation file, which is not supported", f.kind)
	case !f.opened:
		return fmt.Errorf("expected the <configuration> of a %s, found <%s>", f.kind, tag)
	case tag == "include":
		return f.include(decoder, element)
	case tag == "property":
		return f.startProperty(element)
	case tag == "name", tag == "value", tag == "final", tag == "source", tag == "tag":
		f.text = f.text[:0]
	case tag == "description":
		f.inDescription++
	case f.inDescription == 0:
		f.skipped.add("<"+tag+">", skippedElements)
	}
	return nil
}

func (f *fileReader) startProperty(element xml.StartElement) error {
	f.key, f.current = "", property{file: f.name, line: f.line()}
	for _, field := range []string{"name", "value", "final"} {
		value, found, err := f.entities.attribute(element, field)
		if err != nil {
			return err
		}
		if found {
			f.set(field, value)
		}
	}
	return nil
}

func (f *fileReader) set(field, value string) {
	value = strings.TrimSpace(value)
	switch field {
	case "name":
		f.key = value
	case "value":
		f.current.value, f.current.hasValue = value, true
	case "final":
		f.current.final = strings.EqualFold(value, "true")
	}
}

func (f *fileReader) end(tag string) {
	switch {
	case tag == "final", (tag == "name" || tag == "value") && len(f.text) > 0:
		f.set(tag, string(f.text))
	case tag == "description":
		f.inDescription--
	case tag == "property" && f.key != "":
		f.properties.add(f.key, f.current)
	case tag == "property" && f.current.value != "":
		f.skipped.add(fmt.Sprintf("the <property> without a name on line %d", f.current.line), skippedElements)
	}
}
