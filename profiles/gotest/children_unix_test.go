//go:build unix

package gotest

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// interrupter stops the command once its test has said which process it is.
type interrupter struct {
	process int
	cancel  func()
}

func (i *interrupter) Write(data []byte) (int, error) {
	for line := range strings.Lines(string(data)) {
		if _, err := fmt.Sscanf(line, "process %d", &i.process); err == nil {
			i.cancel()
		}
	}
	return len(data), nil
}

func TestAnInterruptLeavesNoProcess(t *testing.T) {
	enter(t, "endings.txt")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	watcher := &interrupter{cancel: cancel}
	got := run(ctx, Options{Args: []string{"-v", "-run", "Deadlock", "./app"}, Output: watcher})
	require.ErrorIs(t, got.err, context.Canceled, got.output)
	assert.ErrorIs(t, syscall.Kill(watcher.process, 0), syscall.ESRCH)
}
