package gotest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/rmbench/rmbench/locking/metered"
)

const (
	// meterFolder begins with an underscore so that ./... passes it by.
	meterFolder = "_rmbench"
	// oldestGo is the language of the meter's files, whatever the module's go line says.
	oldestGo = "go1.23"
)

func isOlder(goVersion string) bool {
	return version.IsValid(goVersion) && version.Compare(goVersion, oldestGo) < 0
}

// writeOverlay writes the meter and the edited files to scratch, and returns the file that lists them for go.
func (m *module) writeOverlay(scratch string, all edits) (string, error) {
	contents, err := meterFiles(filepath.Join(m.home.Dir, meterFolder))
	if err != nil {
		return "", err
	}
	byFile := map[string]edits{}
	for at, e := range all {
		if byFile[at.path] == nil {
			byFile[at.path] = edits{}
		}
		byFile[at.path][at] = e
	}
	meterPath := strconv.Quote(path.Join(m.home.Path, meterFolder))
	m.eachFile(func(_ *packages.Package, file *ast.File) {
		if at := m.place(file.Name.Pos()); byFile[at.path] != nil {
			byFile[at.path][at] = edit{old: file.Name.Name, text: file.Name.Name + "; import " + meterName + " " + meterPath}
		}
	})
	for file, own := range byFile {
		if contents[file], err = rewrite(file, own); err != nil {
			return "", err
		}
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for file, content := range contents {
		overlay.Replace[file] = filepath.Join(scratch, fmt.Sprintf("%d-%s", len(overlay.Replace), filepath.Base(file)))
		if err := os.WriteFile(overlay.Replace[file], content, 0o600); err != nil {
			return "", err
		}
	}
	listing, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	file := filepath.Join(scratch, "overlay.json")
	return file, os.WriteFile(file, listing, 0o600)
}

var buildLine = regexp.MustCompile(`^//go:build (.*)\n`)

func meterFiles(folder string) (map[string][]byte, error) {
	entries, err := fs.ReadDir(metered.Source, ".")
	contents := map[string][]byte{}
	for _, entry := range entries {
		source, err := metered.Source.ReadFile(entry.Name())
		if err != nil {
			return nil, err
		}
		constraint := oldestGo
		if own := buildLine.FindSubmatch(source); own != nil && bytes.Contains(own[1], []byte("race")) {
			constraint += " && " + strings.TrimSpace(string(own[1]))
		}
		contents[filepath.Join(folder, entry.Name())] = append([]byte("//go:build "+constraint+"\n\n"), buildLine.ReplaceAll(source, nil)...)
	}
	return contents, err
}

// rewrite leaves every line its number.
func rewrite(file string, own edits) ([]byte, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(source), "\n")
	endings := map[string]bool{}
	for _, at := range slices.Backward(slices.SortedFunc(maps.Keys(own), comparePlaces)) {
		e := own[at]
		if at.line > len(lines) || at.column > len(lines[at.line-1]) || !strings.HasPrefix(lines[at.line-1][at.column-1:], e.old) {
			return nil, fmt.Errorf("%s:%d: %s is not where it was read; was the file changed just now?", file, at.line, e.old)
		}
		line := lines[at.line-1]
		lines[at.line-1] = line[:at.column-1] + e.text + line[at.column-1+len(e.old):]
		endings[e.ending] = true
	}
	return []byte(strings.Join(append(lines, slices.Sorted(maps.Keys(endings))...), "\n") + "\n"), nil
}
