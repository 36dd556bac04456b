//go:build !unix

package gotest

import (
	"context"
	"os/exec"
	"strconv"
	"time"
)

func stopOnHangUp(ctx context.Context) (context.Context, func()) { return context.WithCancel(ctx) }

// runWithChildren ends the command and all that it has started when ctx ends.
func runWithChildren(_ context.Context, command *exec.Cmd) error {
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
	command.WaitDelay = time.Second
	return command.Run()
}
