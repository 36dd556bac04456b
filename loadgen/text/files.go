package text

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"math"
	"os"
	"sync"
)

// Files reads each input of a command once, so that saving a file changes no later run. The zero value has read none.
type Files struct {
	mu   sync.Mutex // guards read
	read []file     // in the order of reading
}

// file is an input as it was first found. Its fields are exported for gob.
type file struct {
	Flag, Path string
	Data       []byte
	// Missing matters for an include that has a fallback.
	Missing bool
}

// Read is [ReadFile] for the file of a flag, which may be a pipe.
func (f *Files) Read(flag, path string, limit int) ([]byte, error) {
	return f.once(flag, path, func() ([]byte, error) { return ReadFile(path, limit) })
}

// ReadIncluded is Read for a file that another names. It refuses a pipe or a device, which nobody may be feeding.
func (f *Files) ReadIncluded(flag, path string, limit int) ([]byte, error) {
	return f.once(flag, path, func() ([]byte, error) {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file", path)
		}
		return ReadFile(path, limit)
	})
}

func (f *Files) once(flag, path string, read func() ([]byte, error)) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, known := range f.read {
		switch {
		case known.Flag != flag || known.Path != path:
		case known.Missing:
			return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
		default:
			return known.Data, nil
		}
	}
	data, err := read()
	if missing := errors.Is(err, fs.ErrNotExist); err == nil || missing {
		f.read = append(f.read, file{flag, path, data, missing})
	}
	return data, err
}

// Digests has a digest of what was read for each flag, includes and all. A byte-order mark,
// the kind of line ending, blank lines and spaces at the end of a line do not count.
func (f *Files) Digests() map[string]string {
	hashes := map[string]hash.Hash{}
	for _, known := range f.all() {
		if hashes[known.Flag] == nil {
			hashes[known.Flag] = sha256.New()
		}
		decoded, _ := Decode(known.Data, math.MaxInt) // its parser has accepted it
		for line := range bytes.Lines(decoded) {
			if line = bytes.TrimRight(line, " \t\r\n"); len(line) > 0 {
				fmt.Fprintf(hashes[known.Flag], "%s\n", line)
			}
		}
	}
	digests := map[string]string{}
	for flag, h := range hashes {
		digests[flag] = fmt.Sprintf("%.8x", h.Sum(nil))
	}
	return digests
}

// DigestKey is the setting of a benchmark file that has a flag's digest.
func DigestKey(flag string) string { return flag + "-digest" }

func (f *Files) all() []file {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.read // it only grows, so these stay as they are
}

// Send writes what has been read for another process, which calls [Receive].
func (f *Files) Send(w io.Writer) error { return gob.NewEncoder(w).Encode(f.all()) }

// Receive reads what [Files.Send] wrote.
func Receive(r io.Reader) (*Files, error) {
	var f Files
	return &f, gob.NewDecoder(r).Decode(&f.read)
}
