package bench_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/bench"
)

var starvationSeeds = flag.Uint64("starvation-seeds", 300, "how many random scenarios TestNoAskWithinItsGuaranteeStarves plays; TestQueuesDoNotKeepTakingFromEachOther plays half as many")

// With preemption on, an ask that fits its leaf's guarantee, or an ancestor's, starts in bounded time, if room can lawfully be made for it all the while.
func TestNoAskWithinItsGuaranteeStarves(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	const seconds, bound = 400, 180
	for seed := range *starvationSeeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			c := drawCase(seed, seconds)
			since, now := map[*drawnApp]float64{}, 0.0
			known := map[*drawnApp]bool{} // since a container last started or ended: the search for victims is slow
			canStart := func(app *drawnApp) bool {
				if _, ok := known[app]; !ok {
					known[app] = c.canStart(app)
				}
				return known[app]
			}
			for _, line := range linesOf(t, c.yaml.String()) {
				for _, app := range c.apps {
					switch {
					case line.T == now:
					case !canStart(app):
						since[app] = line.T
					default:
						require.LessOrEqual(t, line.T-max(since[app], app.start), float64(bound), "%s starves until %vs in\n%s", app.name, line.T, &c.yaml)
					}
				}
				now = line.T
				app := c.replay(t, line)
				if app != nil {
					clear(known)
				}
				if line.Event == "grant" {
					since[app] = now
				}
			}
		})
	}
}

type journalLine struct {
	T                float64
	Event, App, Node string
}

func (c *drawnCase) replay(t *testing.T, line journalLine) *drawnApp {
	t.Helper()
	if !slices.Contains([]string{"grant", "complete", "kill"}, line.Event) {
		return nil
	}
	node, err := strconv.Atoi(strings.TrimPrefix(line.Node, "node"))
	require.NoError(t, err)
	app := c.apps[slices.IndexFunc(c.apps, func(app *drawnApp) bool { return app.name == line.App })]
	switch line.Event {
	case "grant":
		app.pending--
		app.add(node, 1)
	case "kill":
		app.pending++
		app.add(node, -1)
	default:
		app.add(node, -1)
	}
	return app
}

func (app *drawnApp) add(node, containers int) {
	app.running[node] += containers
	for q := app.leaf; q != nil; q = q.parent {
		q.used = q.used.plus(app.size, containers)
	}
}

// guarantor is the nearest queue below root whose guarantee has room for one more of the application's containers, or nil.
func (app *drawnApp) guarantor() *drawnQueue {
	for q := app.leaf; q.parent != nil; q = q.parent {
		if q.used.plus(app.size, 1).fits(q.guarantee) {
			return q
		}
	}
	return nil
}

// canStart reports whether an application waits within a guarantee, and some lawful set of victims would make room for it.
func (c *drawnCase) canStart(app *drawnApp) bool {
	if app.pending == 0 || app.guarantor() == nil {
		return false
	}
	for node, capacity := range c.nodes {
		if app.size.fits(capacity) && (app.only < 0 || app.only == node) && c.canMakeRoom(app, node, c.victimsFor(app, node)) {
			return true
		}
	}
	return false
}

// victims is an application's containers on one node.
type victims struct {
	app  *drawnApp
	node int
}

// lack is what an application lacks on a node, and under the maximums above it.
func (c *drawnCase) lack(app *drawnApp, node int) (onNode, above amount) {
	onNode = app.size.plus(c.nodes[node], -1)
	for _, other := range c.apps {
		onNode = onNode.plus(other.size, other.running[node])
	}
	for q := app.leaf; q.parent != nil; q = q.parent {
		over := q.used.plus(app.size, 1).plus(q.maximum, -1)
		above = amount{max(above[0], over[0]), max(above[1], over[1])}
	}
	return onNode, above
}

// victimsFor lists who is outside the guarantor, preemptable, small enough for a round, and past the dead zone in every resource that is lacking.
func (c *drawnCase) victimsFor(app *drawnApp, node int) (all []victims) {
	onNode, above := c.lack(app, node)
	for _, other := range c.apps {
		leaf := other.leaf
		lawful := !app.guarantor().contains(leaf) && !leaf.unpreemptable && other.size.fits(c.total.scaled(c.perRound, 0.5))
		for r := range onNode {
			if onNode[r] > 0 || above[r] > 0 {
				lawful = lawful && leaf.used[r] > leaf.guarantee.scaled(1+c.deadZone, 1e-6)[r]
			}
		}
		for n, count := range other.running {
			if lawful && count > 0 && (n == node || above != amount{}) {
				all = append(all, victims{other, n})
			}
		}
	}
	return all
}

// canMakeRoom tries every subset. No queue that loses a victim to the application may fall below its guarantee in a resource that was lacking.
func (c *drawnCase) canMakeRoom(app *drawnApp, node int, candidates []victims) bool {
	onNode, above := c.lack(app, node)
	keepsGuarantee := func(q *drawnQueue) bool {
		for ; !q.contains(app.leaf); q = q.parent {
			for r := range onNode {
				if (onNode[r] > 0 || above[r] > 0) && q.used[r] < q.guarantee[r] {
					return false
				}
			}
		}
		return true
	}
	if !c.allMakeRoom(app, node, candidates) {
		return false
	}
	var try func(rest []victims) bool
	try = func(rest []victims) bool {
		if here, over := c.lack(app, node); here.fits(amount{}) && over.fits(amount{}) {
			return true
		}
		for i, v := range rest {
			if v.app.running[v.node] == 0 {
				continue
			}
			v.app.add(v.node, -1)
			found := keepsGuarantee(v.app.leaf) && try(rest[i:])
			v.app.add(v.node, 1)
			if found {
				return true
			}
		}
		return false
	}
	return try(candidates)
}

// allMakeRoom spares the search where even the end of every candidate would not be enough.
func (c *drawnCase) allMakeRoom(app *drawnApp, node int, candidates []victims) bool {
	for _, v := range candidates {
		running := v.app.running[v.node]
		v.app.add(v.node, -running)
		defer v.app.add(v.node, running)
	}
	here, over := c.lack(app, node)
	return here.fits(amount{}) && over.fits(amount{})
}

func linesOf(t *testing.T, scenario string) (all []journalLine) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "case.yaml")
	require.NoError(t, os.WriteFile(file, []byte(scenario), 0o600))
	for lines := json.NewDecoder(strings.NewReader(journalOf(t, bench.Options{Scenario: file}))); lines.More(); {
		var line journalLine
		require.NoError(t, lines.Decode(&line))
		all = append(all, line)
	}
	return all
}

// timesOf returns when an application had each event of one kind.
func timesOf(t *testing.T, scenario, event, app string) (times []float64) {
	t.Helper()
	for _, line := range linesOf(t, scenario) {
		if line.Event == event && line.App == app {
			times = append(times, line.T)
		}
	}
	return times
}

// Where no container ends by itself, every kill is for a guarantee that then stays met. So the kills must stop.
func TestQueuesDoNotKeepTakingFromEachOther(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	const seconds, quiet = 1200, 300
	endless := regexp.MustCompile(`, run: \d+s`)
	for seed := range *starvationSeeds / 2 {
		scenario := endless.ReplaceAllString(drawCase(seed, seconds).yaml.String(), "")
		for _, line := range linesOf(t, scenario) {
			require.False(t, line.Event == "mark" && line.T > seconds-quiet, "seed %d still marks at %vs in\n%s", seed, line.T, scenario)
		}
	}
}

// Past its guarantee a leaf's user limit follows its use, so no user is ever a whole container below it.
func TestUsersWhoShareALeafGetTheirParentsGuarantee(t *testing.T) {
	const scenario = `
duration: 2m
cluster: {nodes: [{count: 4, memory: 4GiB, vcores: 4}]}
queues:
  - {name: paid, capacity: 75, queues: [{name: owner, capacity: 75}, {name: guest, capacity: 25, %s}]}
  - {name: free, capacity: 25}
preemption: {interval: 1s, kill-after: 3s, per-round: 1, dead-zone: 0, damping: 1}
events:
  - {at: 0s, submit: {app: filler, queue: root.free}}
  - {at: 0s, ask: {app: filler, count: 16, memory: 1GiB}}
  - {at: 5s, submit: {app: one, user: one, queue: root.paid.guest}}
  - {at: 5s, ask: {app: one, count: 16, memory: 1GiB}}
  - {at: 5s, submit: {app: two, user: two, queue: root.paid.guest}}
  - {at: 5s, ask: {app: two, count: 16, memory: 1GiB}}`
	for limit, want := range map[string]int{"min-user-percent: 25": 12, "user-limit-factor: 1": 6} {
		assert.Len(t, timesOf(t, fmt.Sprintf(scenario, limit), "kill", "filler"), want, limit)
	}
}

// A round clears only a few nodes for overdue asks, but free room needs no clearing.
func TestAnOverdueAskGetsAllTheRoomBehindIdleHoldsAtOnce(t *testing.T) {
	grants := timesOf(t, `
duration: 2m
cluster: {nodes: [{count: 40, memory: 8GiB, vcores: 8}]}
scheduler: {grants-per-heartbeat: 1}
queues: [{name: pins, capacity: 15}, {name: wide, capacity: 60}, {name: small, capacity: 25}]
preemption: {}
events:
  - {at: 0s, submit: {app: pins, queue: root.pins}}
  - {at: 0s, ask: {app: pins, count: 40, memory: 1GiB}}
  - {at: 5s, submit: {app: wide, queue: root.wide}}
  - {at: 5s, ask: {app: wide, count: 40, memory: 8GiB}}
  - {at: 10s, submit: {app: modest, queue: root.small}}
  - {at: 10s, ask: {app: modest, count: 80, memory: 1GiB}}`, "grant", "modest")
	require.Len(t, grants, 80)
	assert.InDelta(t, grants[0], grants[79], 2)
}

func TestALeafThatIsGrowingGetsNoMoreThanDampingAllows(t *testing.T) {
	marks := timesOf(t, `
duration: 40s
cluster: {nodes: [{count: 16, memory: 8GiB, vcores: 8}]}
queues: [{name: a, capacity: 50}, {name: b, capacity: 50}]
preemption: {interval: 1s, kill-after: 1s, damping: 0.01}
events:
  - {at: 0s, submit: {app: hog, queue: root.a}}
  - {at: 0s, ask: {app: hog, count: 128, memory: 1GiB}}
  - {at: 2s, submit: {app: late, queue: root.b}}
  - {at: 2s, ask: {app: late, count: 8, memory: 1GiB, priority: 1}}
  - {at: 2s, ask: {app: late, count: 56, memory: 1GiB}}`, "mark", "hog")
	require.Greater(t, len(marks), 15)
	assert.Equal(t, marks, slices.Compact(slices.Clone(marks)), "one mark a round")
}
