package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/rmbench/rmbench/"

// layers is the table of docs/architecture.md, from the top. A package belongs to the innermost folder that holds it.
var layers = []string{
	"docs", "cmd", "internal/study", "bench", "internal/runner", "profiles", "loadgen",
	"core/dispatch", "core", "strategies", "locking",
}

func layerOf(t *testing.T, pkg string) int {
	layer := -1
	for folder := strings.TrimPrefix(pkg, module); layer < 0 && folder != "."; folder = path.Dir(folder) {
		layer = slices.Index(layers, folder)
	}
	require.GreaterOrEqual(t, layer, 0, "%s is in no layer", pkg)
	return layer
}

func TestImportsPointDown(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	require.NoError(t, err)
	checked := 0
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if !strings.HasPrefix(imported, module) {
				continue
			}
			checked++
			assert.GreaterOrEqual(t, layerOf(t, imported), layerOf(t, paths[0]), "%s imports %s, which is above it", paths[0], imported)
			if strings.HasPrefix(paths[0], module+"core") {
				assert.NotEqual(t, module+"strategies", imported, "the core never names a strategy")
			}
		}
	}
	assert.Positive(t, checked)
}
