//go:build !race

package metered_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking/metered"
)

func TestImportsOnlyPprofsProfilePackage(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if and .DepOnly (not .Standard)}}{{.ImportPath}}{{end}}").Output()
	require.NoError(t, err)
	assert.Equal(t, []string{"github.com/google/pprof/profile"}, strings.Fields(string(listing)))
}

func TestLockingAllocatesNothing(t *testing.T) {
	var m metered.RWMutex
	reader := m.RLocker()
	thousand := func() {
		for range 1000 {
			alpha(&m, nothing)
			beta(reader, nothing)
		}
	}
	assert.Zero(t, testing.AllocsPerRun(50, thousand))
	startProfile(t)
	thousand()
	assert.Zero(t, testing.AllocsPerRun(50, thousand))
}
