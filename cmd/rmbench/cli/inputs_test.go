package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
)

func property(name, value string) string {
	return "<property><name>" + name + "</name><value>" + value + "</value></property>"
}

var (
	oneLeaf      = property("yarn.scheduler.capacity.root.queues", "all") + property("yarn.scheduler.capacity.root.all.capacity", "100")
	preemptionOn = property("yarn.resourcemanager.scheduler.monitor.enable", "true")
)

func configuration(t *testing.T, properties string) string {
	return writeFile(t, "c.xml", `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">`+properties+"</configuration>")
}

// editor saves a file when a study warns that its --count is low, which is after it has read its inputs and before any sample.
type editor func()

func (edit editor) Write(warning []byte) (int, error) {
	edit()
	return len(warning), nil
}

func TestSavingACostFileChangesNoSample(t *testing.T) {
	costs, dir := writeFile(t, "c.yaml", "costs: {heartbeat: 2ms}"), t.TempDir()
	args := strings.Fields("compare --scenario steady --nodes 16 --duration 1s --forecast-cores 2 --strategies global --count 2")
	edit := editor(func() { require.NoError(t, os.WriteFile(costs, []byte("costs: {heartbeat: 20us}"), 0o600)) })
	require.Equal(t, exitDone, Run(t.Context(), append(args, "--cost-model", costs, "--out", dir), new(strings.Builder), edit))
	study, err := folder.Load(dir)
	require.NoError(t, err)
	require.Len(t, study.Samples, 2)
	for _, taken := range study.Samples {
		assert.InDelta(t, 0.002, taken.Costs["heartbeat"], 0)
	}

	later := t.TempDir()
	succeed(t, strings.Join(args, " "), "--cost-model", costs, "--out", later)
	assert.Contains(t, rmbench(t.Context(), "diff", dir, later).stderr, "differ in cost-model-digest")
}

func TestASamplesProcessReadsNoFile(t *testing.T) {
	included := writeFile(t, "leaf.xml", oneLeaf)
	options := input.Options{
		Scenario: writeFile(t, "s.yaml", "cost-model: yarn"), CostModel: writeFile(t, "c.yaml", "costs: {heartbeat: 2ms}"),
		Queues:   configuration(t, `<xi:include href="`+included+`"/><xi:include href="late.xml"><xi:fallback/></xi:include>`),
		YarnSite: configuration(t, preemptionOn), Topology: writeFile(t, "n.json", `{"rack": "r", "nodes": [{"node": "a"}]}`),
		Trace: writeFile(t, "t.json", `{"job.start.ms": 0, "job.queue.name": "all", "job.tasks": [{"container.duration.ms": 10}]}`), ForecastCores: 2,
	}
	run, err := input.Resolve(options)
	require.NoError(t, err)
	assert.Len(t, run.Options.Files.Digests(), 6)
	want, err := sampleInProcess(t.Context(), run.Options, 0)
	require.NoError(t, err)
	for _, path := range []string{included, options.Scenario, options.CostModel, options.Queues, options.YarnSite, options.Topology, options.Trace} {
		require.NoError(t, os.Remove(path))
	}
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(options.Queues), "late.xml"), []byte("<broken"), 0o600))
	got, err := sampleInProcess(t.Context(), run.Options, 0)
	require.NoError(t, err)
	assert.Equal(t, want.Sample, got.Sample)
}

func TestADigestFollowsTheContentAndItsIncludes(t *testing.T) {
	digest := func(leaf string) string {
		queues := configuration(t, `<xi:include href="leaf.xml"/>`)
		require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(queues), "leaf.xml"), []byte(leaf), 0o600))
		run, err := input.Resolve(input.Options{Scenario: "steady", Nodes: 4, Queues: queues})
		require.NoError(t, err)
		return run.Options.Files.Digests()["queues"]
	}
	assert.Equal(t, digest(oneLeaf), digest("\ufeff\r\n"+oneLeaf+" \r\n\r\n"))
	assert.NotEqual(t, digest(oneLeaf), digest(strings.ReplaceAll(oneLeaf, "all", "any")))
}

func TestAStudyTakesAPipe(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/fd")
	}
	from, to, err := os.Pipe()
	require.NoError(t, err)
	defer from.Close()
	_, err = to.WriteString("costs: {grant: 7us}")
	require.NoError(t, err)
	require.NoError(t, to.Close())
	dir := t.TempDir()
	succeed(t, finishedComparison, dir, "--cost-model", fmt.Sprint("/dev/fd/", from.Fd()))
	study, err := folder.Load(dir)
	require.NoError(t, err)
	assert.InDelta(t, 7e-6, study.Samples[0].Costs["grant"], 0)
}
