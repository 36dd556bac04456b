// Package text is what the readers of users' files share: reading once and within a
// size limit, decoding, and listing names in a message.
package text

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile returns a file's bytes, or just enough of them for [Decode] to see that there are more than limit.
func ReadFile(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(limit)+1))
}

// Decode refuses more than limit bytes. It drops a byte-order mark and
// converts what it marks to UTF-8, and leaves other data as it is.
func Decode(data []byte, limit int) ([]byte, error) {
	if len(data) > limit {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return decoded, err
}

// List joins names for a message, and cuts a long list short.
func List(names []string) string { return ListUpTo(24, names) }

// ListUpTo is List with room for this many names.
func ListUpTo(most int, names []string) string {
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Keys lists a map's keys in order.
func Keys[K ~string, V any](m map[K]V) string {
	names := make([]string, 0, len(m))
	for key := range m {
		names = append(names, string(key))
	}
	slices.Sort(names)
	return List(names)
}

// Names spells out a list of things.
func Names[T fmt.Stringer](things []T) []string {
	var names []string
	for _, thing := range things {
		names = append(names, thing.String())
	}
	return names
}
