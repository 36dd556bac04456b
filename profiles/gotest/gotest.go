// Package gotest runs "go test" with the locks of a module metered, and leaves the module as it is.
//
// It gives go an overlay: a copy of each file that names sync.Mutex or sync.RWMutex, with the same line numbers,
// and the source of package metered in a folder of the module that exists nowhere else.
// So go.mod, vendor and go.work need not know of rmbench.
package gotest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking/metered"
)

// Options says what to run.
type Options struct {
	Args      []string  // of go test
	TestLocks bool      // meter the locks that only test files declare, too
	Output    io.Writer // for all that go and the tests print
	Warn      func(...string)
}

// Run returns the profile of all the tests' processes, or nil if none ran.
// Tests that fail, time out or are interrupted give both a profile and an error.
func Run(ctx context.Context, o Options) (*profile.Profile, error) {
	args, err := parseArguments(o.Args)
	if err != nil {
		return nil, err
	}
	ctx, stop := stopOnHangUp(ctx)
	defer stop()
	scratch, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "rmb")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if scratch, err = filepath.Abs(scratch); err != nil {
		return nil, err
	}
	// What go leaves behind when it is interrupted is then in scratch too.
	tool := tool{dir: args.dir, env: append(os.Environ(), "GOTMPDIR="+scratch), output: o.Output}
	p, err := tool.profile(ctx, args, o, scratch)
	if ctx.Err() != nil {
		err = context.Canceled
	}
	return p, err
}

// tool runs go.
type tool struct {
	dir    string
	env    []string
	output io.Writer
}

func (t tool) profile(ctx context.Context, args arguments, o Options, scratch string) (*profile.Profile, error) {
	goFlags, err := t.settings(ctx)
	if err != nil {
		return nil, err
	}
	m, err := t.load(ctx, args)
	if err != nil || m.broken {
		// Only go itself can say what is wrong in its usual words, with the user's own files.
		if failed := t.test(ctx, []string{"-c", "-o", os.DevNull, "-vet=off"}, slices.Concat(args.buildFlags, args.packages)); failed != nil || err != nil {
			return nil, cmp.Or(failed, err)
		}
	}
	if len(m.packages) == 0 {
		return nil, input.Errorf("name packages of this module or workspace, such as ./...; only their locks can be metered")
	}
	if m.home == nil { // files were named in place of a package
		if err := ask(ctx, t, &m.home, slices.Concat([]string{"list", "-m", "-json"}, args.buildFlags)...); err != nil {
			return nil, err
		}
	}
	edits, warnings := m.plan(o.TestLocks)
	o.Warn(warnings...)
	overlay, err := m.writeOverlay(scratch, edits)
	if err != nil {
		return nil, err
	}
	recordings := filepath.Join(scratch, "recordings")
	if err := os.Mkdir(recordings, 0o700); err != nil {
		return nil, err
	}
	t.env = append(t.env, metered.FolderVariable+"="+recordings)
	// Vet cannot enter the meter's folder, and a result from the cache would have no profile.
	failed := t.test(ctx, []string{"-overlay", overlay, "-vet=off", "-count=1"}, args.withLinkerFlag("-checklinkname=0", goFlags))
	all, err := readRecordings(recordings)
	if all == nil {
		return nil, cmp.Or(err, failed, errors.New("no test ran, so there is no profile"))
	}
	p := all.Profile(m.lockNames())
	p.Comments = append(p.Comments, metered.OwnModuleComment)
	return p, failed
}

// settings checks that go is here, new enough and in a module, and returns its GOFLAGS.
func (t tool) settings(ctx context.Context) (goFlags map[string]string, err error) {
	var env struct{ GOMOD, GOWORK, GOFLAGS, GOVERSION string }
	if err := ask(ctx, t, &env, "env", "-json", "GOMOD", "GOWORK", "GOFLAGS", "GOVERSION"); err != nil {
		return nil, err
	}
	switch {
	case slices.Contains([]string{"", os.DevNull}, env.GOMOD) && slices.Contains([]string{"", "off"}, env.GOWORK):
		return nil, input.Errorf("this folder is in no Go module; run 'rmbench locks test' where you would run 'go test'")
	case isOlder(env.GOVERSION):
		return nil, input.Errorf("the meter needs %s or later, and this is %s", oldestGo, env.GOVERSION)
	}
	return parseGoFlags(env.GOFLAGS)
}

// ask reads the first JSON object that a command of go prints.
func ask[T any](ctx context.Context, t tool, answer *T, args ...string) error {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Env, command.Stderr = t.dir, t.env, t.output
	printed, err := command.Output()
	if err == nil {
		err = json.NewDecoder(bytes.NewReader(printed)).Decode(answer)
	}
	if err != nil {
		return fmt.Errorf("go %s: %w", args[0], err)
	}
	return nil
}

func (t tool) test(ctx context.Context, own, given []string) error {
	command := exec.CommandContext(ctx, "go", slices.Concat([]string{"test"}, own, given)...)
	command.Dir, command.Env, command.Stdout, command.Stderr = t.dir, t.env, t.output, t.output
	if err := runWithChildren(ctx, command); err != nil {
		return fmt.Errorf("go test failed: %w", err)
	}
	return nil
}

// readRecordings returns nil if there are none, or one cannot be read.
func readRecordings(folder string) (*metered.Recording, error) {
	files, err := os.ReadDir(folder)
	var all *metered.Recording
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".json" {
			continue
		}
		var one metered.Recording
		data, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err == nil {
			err = json.Unmarshal(data, &one)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read what the tests recorded: %w", err)
		}
		if all == nil {
			all = &metered.Recording{}
		}
		all.Add(&one)
	}
	return all, err
}
