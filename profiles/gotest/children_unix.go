//go:build unix

package gotest

import (
	"context"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// stopOnHangUp is needed because go has a process group of its own, which the terminal's signals do not reach.
func stopOnHangUp(ctx context.Context) (context.Context, func()) {
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return signal.NotifyContext(ctx, syscall.SIGQUIT)
	}
	return signal.NotifyContext(ctx, syscall.SIGQUIT, syscall.SIGHUP)
}

// runWithChildren interrupts the command and all that it has started when ctx ends, and soon afterwards kills them.
func runWithChildren(ctx context.Context, command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGINT) }
	command.WaitDelay = time.Second
	err := command.Run()
	if ctx.Err() != nil && command.Process != nil {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // most often none is left
	}
	return err
}
