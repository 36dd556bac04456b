package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/puzpuzpuz/xsync/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/bench/benchtest"
	"github.com/rmbench/rmbench/cmd/rmbench/cli"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/metered"
)

// The Go names that the user docs show, with the types that a user's program relies on. Only these are promised.
var (
	_ func()                                                    = cli.Main
	_ func(context.Context, []string, io.Writer, io.Writer) int = cli.Run

	_ func(*testing.M)                = benchtest.Main
	_ func(*testing.B)                = benchtest.Operations
	_ func(*testing.B)                = benchtest.Scenarios
	_ func(*testing.B, bench.Options) = benchtest.Measure

	_ func(context.Context, bench.Options) (bench.Sample, error)           = bench.Run
	_ func(context.Context, bench.Options, io.Writer) error                = bench.Simulate
	_ func(context.Context, bench.Options, int64) (bench.Verified, error)  = bench.Verify
	_ func(context.Context, bench.Options, uint64) (bench.Verified, error) = bench.VerifyInterleaving

	_ = bench.Options{
		Scenario: "steady", Nodes: 256, Duration: time.Second, Seed: new(uint64(7)),
		Strategy: "rwlock", Workers: 4, PreemptOn: "scheduler", Costs: []string{"kill=50us"},
	}

	_ func(locking.Strategy) = locking.Register
	_                        = locking.Strategy{
		Name:            "",
		Summary:         "",
		NewLock:         func(locking.Class) locking.Locker { return new(sync.Mutex) },
		NewLocks:        func() func(locking.Object) locking.Locker { return nil },
		NewCombiner:     func() locking.Combiner { return inPlace{} },
		NewMap:          func() locking.Map { return xsync.NewMapOf[uint64, locking.Entry]() },
		SchedulerAccess: map[locking.Op]locking.Access{locking.OpAsk: locking.Unlocked},
		PreemptOn:       locking.OnDispatcher,
		Counters:        locking.Guarded,
		SnapshotAge:     time.Millisecond,
		OnRequest:       true,
	}
	_ = locking.Object{Class: locking.Scheduler, ID: uint64(0), Depth: int(0)}
	_ = []locking.Class{locking.Membership, locking.Plan, locking.Application, locking.Node, locking.Queue, locking.Marks}
	_ = []locking.Lane{locking.OnScheduler, locking.OnGoroutine}
	_ = []locking.Access{locking.Shared, locking.Exclusive}

	_ locking.Counters    = locking.Atomic
	_ locking.RWLocker    = new(sync.RWMutex)
	_ locking.TokenLocker = new(withTokens)

	_ sync.Locker           = new(metered.Mutex)
	_ locking.RWLocker      = new(metered.RWMutex)
	_ func(io.Writer) error = metered.StartProfile
	_ func() error          = metered.StopProfile
	_ func() http.Handler   = metered.Handler
)

type inPlace struct{}

func (inPlace) Submit(op *locking.Operation) { op.Go(op.Run) }

type withTokens struct{ sync.Mutex }

func (*withTokens) RLockToken() locking.Token            { return nil }
func (*withTokens) TryRLockToken() (locking.Token, bool) { return nil, true }
func (*withTokens) RUnlockToken(locking.Token)           {}

// The compiler checks the list above. This checks that the list has all that the docs show.
func TestEveryNameInTheDocsIsUsedHere(t *testing.T) {
	source, err := os.ReadFile("documented_test.go")
	require.NoError(t, err)
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	reference, err := filepath.Glob("../../docs/reference/*.md")
	require.NoError(t, err)
	name := regexp.MustCompile(`\b(cli|bench|benchtest|locking|metered)\.[A-Z]\w*`)
	found := 0
	for _, page := range slices.Concat(pages, reference, []string{"../../README.md"}) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, shown := range name.FindAll(text, -1) {
			found++
			assert.Regexp(t, regexp.QuoteMeta(string(shown))+`\b`, string(source), "%s shows %s", page, shown)
		}
	}
	assert.Positive(t, found)
}

func TestTheDocsListEachOperationAsItsRowDoes(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/costs.md")
	require.NoError(t, err)
	for op := range locking.OpCount {
		var locks []string
		for _, class := range op.Info().Locks {
			locks = append(locks, "`"+class.String()+"`")
		}
		end := fmt.Sprintf("| %s | %s |", op.Info().Each, strings.Join(locks, ", "))
		row := regexp.MustCompile("(?m)^\\| `" + op.String() + "` \\|[^|]+" + regexp.QuoteMeta(end))
		assert.True(t, row.Match(page), "docs/reference/costs.md needs a row for %s that ends with %s", op, end)
	}
}
