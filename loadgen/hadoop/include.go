package hadoop

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The limits on includes. Their sizes count towards [MaxXMLSize].
const (
	maxIncludeDepth = 16
	maxIncludes     = 1000
)

// remote matches a URL or a network path, but not a drive letter.
var remote = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+:|[/\\]{2})`)

// include reads the file that an xi:include names. If that is missing and there is
// an xi:fallback, it leaves the decoder inside the fallback, whose elements then count as usual.
func (f *fileReader) include(decoder *xml.Decoder, start xml.StartElement) error {
	path, _, err := f.entities.attribute(start, "href")
	path = strings.TrimSpace(path)
	switch {
	case err != nil:
		return err
	case path == "":
		f.skipped.add("<include> without an href", skippedElements)
		return decoder.Skip()
	case remote.MatchString(path):
		return fmt.Errorf("the include %.200q is a URL; expected the path of a local file", path)
	case !filepath.IsAbs(path):
		path = filepath.Join(filepath.Dir(f.name), path)
	}
	f.totals.files++
	if f.totals.files > maxIncludes || len(f.including) == maxIncludeDepth {
		return fmt.Errorf("the includes pass the limit of %d files or of %d levels", maxIncludes, maxIncludeDepth)
	}
	data, err := f.read(path, MaxXMLSize-f.totals.size)
	if err != nil {
		return enterFallback(decoder, err)
	}
	if err := f.readIncluded(path, data); err != nil {
		return err
	}
	return decoder.Skip()
}

// readIncluded leaves a loop through a link to the limit on levels.
func (r *propertyReader) readIncluded(path string, data []byte) error {
	if slices.Contains(r.including, path) {
		return fmt.Errorf("%s includes itself", path)
	}
	r.totals.size += len(data)
	if r.totals.size > MaxXMLSize {
		return fmt.Errorf("with the include %s, the file is larger than the limit of %d MiB", path, MaxXMLSize>>20)
	}
	r.including = append(r.including, path)
	defer func() { r.including = r.including[:len(r.including)-1] }()
	return r.readFile(path, data)
}

// enterFallback forgives a file for being missing, if the next element of its include opens a fallback.
func enterFallback(decoder *xml.Decoder, fault error) error {
	for errors.Is(fault, fs.ErrNotExist) {
		token, err := decoder.Token()
		start, isStart := token.(xml.StartElement)
		if start.Name.Local == "fallback" {
			return nil
		}
		if _, isEnd := token.(xml.EndElement); isStart || isEnd || err != nil {
			break
		}
	}
	return fmt.Errorf("include: %w", fault)
}
