package hadoop

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/rmbench/rmbench/loadgen/text"
)

// property is one setting of a Hadoop configuration file.
type property struct {
	value         string
	file          string
	line          int
	final, ofSite bool
}

// propertyReader reads one configuration file and those that it includes.
type propertyReader struct {
	// kind is the usual name of such a file.
	kind       string
	properties map[string]property
	// including holds the files that are being read, outermost first.
	including   []fs.FileInfo
	files, size int
}

// readProperties returns the properties of a configuration file. A later one replaces an earlier, unless that is final.
func readProperties(name string, raw []byte, kind string) (map[string]property, error) {
	r := propertyReader{kind: kind, properties: map[string]property{}, size: len(raw)}
	if err := r.readFile(name, raw); err != nil {
		return nil, err
	}
	return r.properties, nil
}

func (r *propertyReader) readFile(name string, raw []byte) error {
	data, err := decode(name, raw, MaxXMLSize, text.XML, "a "+r.kind)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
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
	if err := r.readElements(name, decoder); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (r *propertyReader) readElements(name string, decoder *xml.Decoder) error {
	// An included file may hold bare properties.
	opened := len(r.including) > 0
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && !opened:
			return fmt.Errorf("expected a %s, found no <configuration> element", r.kind)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		start, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		line, _ := decoder.InputPos()
		switch tag := start.Name.Local; {
		case tag == "configuration":
			opened = true
		case tag == "allocations":
			return fmt.Errorf("expected a %s, found a Fair Scheduler allocation file, which is not supported", r.kind)
		case !opened:
			err = fmt.Errorf("expected the <configuration> of a %s, found <%s>", r.kind, tag)
		case tag == "include":
			err = r.include(name, decoder, start)
		case tag == "property":
			err = r.readProperty(decoder, start, property{file: name, line: line})
		default:
			err = fmt.Errorf("expected <property>, found <%s>", tag)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func (r *propertyReader) readProperty(decoder *xml.Decoder, start xml.StartElement, p property) error {
	var element struct {
		Name      string `xml:"name"`
		Value     string `xml:"value"`
		Final     string `xml:"final"`
		NameAttr  string `xml:"name,attr"`
		ValueAttr string `xml:"value,attr"`
		FinalAttr string `xml:"final,attr"`
		Others    []struct {
			XMLName xml.Name
		} `xml:",any"`
	}
	if err := decoder.DecodeElement(&element, &start); err != nil {
		return err
	}
	for _, other := range element.Others {
		if tag := other.XMLName.Local; tag != "description" && tag != "source" && tag != "tag" {
			return fmt.Errorf("unknown element <%s> in a property; the known ones are name, value, final, description, source, tag", tag)
		}
	}
	either := func(a, b string) string { return strings.TrimSpace(cmp.Or(a, b)) }
	key := either(element.Name, element.NameAttr)
	p.value, p.final = either(element.Value, element.ValueAttr), strings.EqualFold(either(element.Final, element.FinalAttr), "true")
	if key == "" && p.value != "" {
		return errors.New("a property has a value and no <name>")
	}
	if p.value != "" && !r.properties[key].final {
		r.properties[key] = p
	}
	return nil
}
