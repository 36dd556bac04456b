//go:build rmbench_locks_test

// This file is built only by "rmbench locks test", which drops the line above. It profiles a test's whole process.

package metered

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "unsafe" // for go:linkname
)

// addExitHook is how coverage is saved. Nothing else runs after a TestMain of any shape, since most end in os.Exit.
//
//go:linkname addExitHook internal/runtime/exithook.Add
func addExitHook(exitHook)

type exitHook struct {
	run       func()
	onFailure bool
}

var saver struct {
	mu     sync.Mutex // guards the file and warned
	path   string     // empty if there is no profile
	warned bool
}

func init() {
	folder := os.Getenv(folderVariable)
	if folder == "" {
		return
	}
	if _, err := start(nil); err != nil {
		panic(err)
	}
	saver.path = filepath.Join(folder, strconv.Itoa(os.Getpid())+"-"+strconv.FormatInt(nanotime(), 10)+".json")
	addExitHook(exitHook{run: save, onFailure: true})
	saveAfter(10*time.Millisecond, now()+timeout())
}

// timeout is that of go test, or 0.
func timeout() (limit time.Duration) {
	for _, arg := range os.Args {
		if text, found := strings.CutPrefix(arg, "-test.timeout="); found {
			limit, _ = time.ParseDuration(text)
		}
	}
	return limit
}

// saveAfter saves now and then, and just before the deadline, since a process that crashes or times out runs no hook.
func saveAfter(pause, deadline time.Duration) {
	const margin = 20 * time.Millisecond
	if left := deadline - margin - now(); left > 0 {
		pause = min(pause, left)
	}
	time.AfterFunc(pause, func() {
		began := now()
		save()
		saveAfter(max(min(2*pause, time.Second), min(50*(now()-began), 10*time.Second)), deadline)
	})
}

// SaveOnPanic is called first in each test and benchmark. Package testing runs their cleanups before a panic ends the process.
func SaveOnPanic(test interface{ Cleanup(func()) }) {
	test.Cleanup(func() {
		var stack [16]uintptr
		if slices.Contains(functionsOf(stack[:runtime.Callers(0, stack[:])]), "runtime.gopanic") {
			save()
		}
	})
}

func save() {
	saver.mu.Lock()
	defer saver.mu.Unlock()
	if saver.path == "" {
		return
	}
	books.mu.Lock()
	var requests []blocked
	if books.hasOldUnnamedWait() { // the goroutines' stacks are slow to take, and the tests go on afterwards
		requests = blockedRequests()
	}
	r, sites := books.snapshot(requests)
	books.mu.Unlock()
	data, err := json.Marshal(r.withStacks(sites))
	if err == nil {
		err = os.WriteFile(saver.path+".new", data, 0o600)
	}
	if err == nil {
		err = os.Rename(saver.path+".new", saver.path)
	}
	switch {
	case os.IsNotExist(err): // this process has outlived rmbench
	case err != nil:
		fmt.Fprintln(os.Stderr, "rmbench: cannot save the lock profile:", err)
	case !saver.warned && r.isLongStuck():
		saver.warned = true
		fmt.Fprintln(os.Stderr, "\nrmbench: a goroutine has long been waiting for a lock. Ctrl-C ends the tests and gives their profile.")
	}
}

func (l *ledger) hasOldUnnamedWait() bool {
	for a := range l.listed {
		if q := queue(a.meter.unnamed.load()); q.length() > 0 && q.meanWait(now()) >= stuckAfter {
			return true
		}
	}
	return false
}

// isLongStuck matters because benchmarks have no timeout, and the meter's timers keep Go from reporting a deadlock.
func (r *Recording) isLongStuck() bool {
	for _, c := range r.Classes {
		if slices.ContainsFunc(c.Entries, func(e Entry) bool { return e.Stuck > 0 && e.Delay/e.Contentions > float64(10*time.Second) }) {
			return true
		}
	}
	return false
}
