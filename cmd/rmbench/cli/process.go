package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/text"
)

const (
	sampleVariable = "RMBENCH_SAMPLE"
	// tiedToParent, as its value, says that standard input is a pipe which the parent holds open.
	tiedToParent = "piped"
)

func isSampleProcess() bool { return os.Getenv(sampleVariable) != "" }

// joinParent gives a sample's process the files as its parent read them, and any other process nil.
//
// It also keeps a sample from spinning on, and spoiling the next measurement, after its parent was killed.
// Every system closes a dead process's pipes, whereas a signal on the parent's death is Linux's alone.
func joinParent() *text.Files {
	if os.Getenv(sampleVariable) != tiedToParent {
		return nil
	}
	files, err := text.Receive(os.Stdin)
	if err != nil {
		os.Exit(exitInterrupted)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // an error is an end too
		os.Exit(exitInterrupted)
	}()
	return files
}

// thisProgram is the running executable. Linux can still start it after it was rebuilt or removed.
func thisProgram() (string, error) {
	const running = "/proc/self/exe"
	path, err := os.Executable()
	now, _ := os.Stat(path) // nil is not the same file
	if original, missing := os.Stat(running); missing == nil && !os.SameFile(original, now) {
		return running, nil
	}
	return path, err
}

// sampleInProcess takes one run in a fresh process, so that no heap or profile is left from the run before.
// Zero procs leaves GOMAXPROCS as it is.
func sampleInProcess(ctx context.Context, options input.Options, procs int) (folder.RunObject, error) {
	executable, err := thisProgram()
	if err != nil {
		return folder.RunObject{}, err
	}
	args := runArgs("run", options)
	repeat := commandLine(args)
	child := exec.CommandContext(ctx, executable, append(args, "--format=json")...)
	child.Env = append(os.Environ(), sampleVariable+"="+tiedToParent)
	pipe, err := child.StdinPipe() // Output closes it once the child has ended
	if err != nil {
		return folder.RunObject{}, err
	}
	go func() { _ = options.Files.Send(pipe) }() // it fails only if the child has, which Output reports
	if procs > 0 {
		setting := fmt.Sprintf("GOMAXPROCS=%d", procs)
		child.Env = append(child.Env, setting)
		repeat = setting + " " + repeat
	}
	var stderr bytes.Buffer
	child.Stderr = &stderr
	stdout, err := child.Output()

	var object folder.RunObject
	printed := json.Unmarshal(stdout, &object)
	message := strings.TrimPrefix(strings.TrimSpace(stderr.String()), "rmbench: ")
	switch {
	case child.ProcessState.ExitCode() == exitNotSaved:
		return folder.RunObject{}, fmt.Errorf("%w%s", folder.ErrNotSaved, strings.TrimPrefix(message, folder.ErrNotSaved.Error()))
	case printed == nil && (err == nil || object.Verdict == sample.Invalid):
		return object, nil
	case ctx.Err() != nil || wasInterrupted(child.ProcessState):
		return folder.RunObject{}, context.Canceled
	case err == nil:
		err = fmt.Errorf("the sample's process printed something other than its result: %w", printed)
	case message != "":
		err = errors.New(message)
	}
	return folder.RunObject{}, withRepeat(err, repeat)
}

// wasInterrupted matters because Ctrl-C reaches both processes, and the child may be gone before this one hears of it.
func wasInterrupted(child *os.ProcessState) bool {
	if child == nil {
		return false
	}
	status, ok := child.Sys().(syscall.WaitStatus)
	return child.ExitCode() == exitInterrupted || ok && status.Signaled() && status.Signal() == syscall.SIGINT
}
