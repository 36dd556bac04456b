//go:build race

package metered_test

import (
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/locking/metered"
)

func TestTheDetectorStillSeesRaces(t *testing.T) {
	for _, kind := range []string{"two readers", "two locks"} {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=TestRaceOnPurpose")
		child.Env = append(os.Environ(), "RACE_BETWEEN="+kind, "GORACE=atexit_sleep_ms=0")
		output, _ := child.CombinedOutput() // it is meant to fail
		assert.Regexp(t, `DATA RACE\nWrite at .*\n.*TestRaceOnPurpose`, string(output), kind)
	}
}

func TestRaceOnPurpose(t *testing.T) {
	var one, other metered.RWMutex
	first, second := one.RLocker(), one.RLocker()
	switch os.Getenv("RACE_BETWEEN") {
	case "":
		t.Skip("for TestTheDetectorStillSeesRaces")
	case "two locks":
		first, second = &one, &other
	}
	startProfile(t)
	shared := new(int)
	done := make(chan struct{})
	go func() {
		alpha(first, func() { *shared = 1 })
		runtime.RaceDisable() // the two take turns, but the detector must not know
		close(done)
		runtime.RaceEnable()
	}()
	runtime.RaceDisable()
	<-done
	runtime.RaceEnable()
	beta(second, func() { *shared = 2 })
}
