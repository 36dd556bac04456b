package loadgen

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var gangSeeds = flag.Uint64("gang-seeds", 50, "how many generated scenarios the gangs' property test plays")

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// gangCase is a cluster that a borrower fills with containers that never end, and a gang in each of some other leaves.
type gangCase struct {
	yaml string
	// tasks and entitled are by leaf. An entitled gang is within its leaf's guarantee, with its master.
	tasks    map[string]int
	entitled map[string]bool
}

// generateGangs draws only settings under which victims are lawful. Every size divides a node's, and a
// guarantee is whole nodes, so neither packing nor the borrower's own guarantee stands in an entitled gang's way.
func generateGangs(seed uint64) gangCase {
	random := rand.New(rand.NewPCG(seed, 0))
	c := gangCase{tasks: map[string]int{}, entitled: map[string]bool{}}
	parent, unit := oneOf(random, "root", "root.p"), 1+random.IntN(3)
	var leaves, workloads []string
	nodes, size := 0, oneOf(random, 1, 2, 4)
	for i := range 1 + random.IntN(3) {
		path, weight := fmt.Sprintf("%s.g%d", parent, i), 1+random.IntN(3)
		nodes += weight * unit
		leaves = append(leaves, fmt.Sprintf("{name: g%d, capacity: %dw, ordering: %s, user-limit-factor: %d, master-percent: %d}",
			i, weight, oneOf(random, "fifo", "fair"), random.IntN(3), oneOf(random, 0, 10)))
		places, masters := weight*unit*4/size, random.IntN(2)
		c.tasks[path] = max(1, oneOf(random, places-masters, 1+random.IntN(places), 1+random.IntN(2*places)))
		c.entitled[path] = c.tasks[path]+masters <= places
		workloads = append(workloads, fmt.Sprintf(
			"{name: g%d, queues: [%s], tasks: %d, memory: %dGiB, run: [%ds], local: %v, gang: {timeout: %ds, attempts: %d}%s}",
			i, path, c.tasks[path], size, oneOf(random, 2, 20, 60), oneOf(random, 0, 0, 0.5), oneOf(random, 1, 3, 10), oneOf(random, 1, 2, 5),
			strings.Repeat(fmt.Sprintf(", master: {memory: %dGiB}", size), masters)))
	}
	nodes += unit
	queues := strings.Join(append(leaves, "{name: borrower}"), ", ")
	if parent != "root" { // half the nodes stay free, and the parent's maximum is what is in the way
		queues, nodes = fmt.Sprintf("{name: p, max: 50, queues: [%s]}, {name: idle}", queues), 2*nodes
	}
	c.yaml = fmt.Sprintf(`seed: %d
duration: 15m
cluster: {poll: %s, nodes: [{count: %d, memory: 4GiB, vcores: 4}]}
scheduler: {grants-per-heartbeat: %d}
queues: [%s]
preemption: {interval: %ds, kill-after: %ds, per-round: %v, damping: %v, dead-zone: %v}
workloads: [%s]
events:
  - {at: 0s, submit: {app: fill, queue: %s.borrower}}
  - {at: %ds, ask: {app: fill, count: 1000, memory: %dGiB}}
`, seed, oneOf(random, "1s", "300ms", "2s"), nodes, oneOf(random, 1, 100), queues,
		oneOf(random, 1, 3, 7), oneOf(random, 0, 5, 15, 40), max(oneOf(random, 0, 0.3, 1), 1.01/float64(nodes)), oneOf(random, 0.01, 0.2, 1), oneOf(random, 0, 0.1, 1),
		strings.Join(workloads, ", "), parent, oneOf(random, 0, 5), oneOf(random, 1, size))
	return c
}

func TestGangsWithinTheirGuaranteesRunAndNoneKillsInVain(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	var kills, gaveUp int
	for seed := range *gangSeeds {
		c := generateGangs(seed)
		// held is the containers of each leaf's gang, with its master. owed are the leaves for which a kill was made.
		held, ran, owed := map[string]int{}, map[string]float64{}, map[string]bool{}
		sc := parsed(t, c.yaml)
		whole := map[string]int{}
		for _, w := range sc.Workloads {
			whole[w.Queues[0]] = w.Tasks + int(min(w.Master.Memory, 1))
		}
		var claimant string
		for _, l := range journalOf(t, sc) {
			where := fmt.Sprintf("%s at %v s in\n%s", l.Queue, l.T, c.yaml)
			switch l.Event {
			case "hold": // preemption holds the nodes just before it kills
				claimant = l.Queue
			case "grant":
				held[l.Queue]++
				if held[l.Queue] == whole[l.Queue] {
					ran[l.Queue], owed[l.Queue] = l.T, false
				}
			case "kill":
				kills++
				held[l.Queue]--
				if _, isGang := whole[claimant]; isGang {
					require.True(t, c.entitled[claimant], "a kill for a gang beyond its guarantee, of %s", where)
					owed[claimant] = true
				}
			case "complete":
				held[l.Queue]--
				require.False(t, owed[l.Queue], "a gang gave back what was killed for: %s", where)
			case "refuse":
				gaveUp++
				require.False(t, c.entitled[l.Queue], "a gang within its guarantee gave up: %s", where)
			}
		}
		for leaf, entitled := range c.entitled {
			if entitled {
				require.Greater(t, ran[leaf], 300.0, "%s did not go on running in\n%s", leaf, c.yaml)
			}
		}
	}
	require.Positive(t, kills)
	require.Positive(t, gaveUp)
}
