package hadoop

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// filesOf reads a yarn-site.xml and a capacity-scheduler.xml, unless they are empty.
func filesOf(t *testing.T, site, queues string) *Files {
	t.Helper()
	var files Files
	if site != "" {
		require.NoError(t, files.ReadSite("site.xml", []byte(site)))
	}
	if queues != "" {
		require.NoError(t, files.ReadQueues("cs.xml", []byte(queues)))
	}
	return &files
}

func TestTheQueueFileWinsUnlessTheSitesValueIsFinal(t *testing.T) {
	site := strings.Replace(configuration("node-locality-delay=1 rack-locality-additional-delay=2 yarn.mine=3 "+minimumKeys+"mb=2048"),
		"</value>", "</value><final>true</final>", 1)
	queues := configuration(oneQueue + "node-locality-delay=9 rack-locality-additional-delay=${yarn.mine} " + minimumKeys + "mb=1")
	config, _, err := filesOf(t, site, queues).Configure(core.Config{}, gib(100, 100))
	require.NoError(t, err)
	assert.Equal(t, []int{1, 3}, []int{config.NodeDelay, config.RackDelay})
	assert.Equal(t, gib(2, 1), config.MinAllocation)

	_, _, err = filesOf(t, configuration(monitorKeys+"enable=yes yarn.mine=3"), queues).Configure(core.Config{}, gib(100, 100))
	assert.ErrorContains(t, err, "site.xml: line 2: "+monitorKeys+"enable: expected false or true")
}

func TestASiteWithoutAQueueFile(t *testing.T) {
	base := core.Config{NodeDelay: 5, Queues: []core.QueueConfig{{Children: []core.QueueConfig{{Plan: &plan.Policy{Step: second}}}}}}
	config, warnings, err := filesOf(t, configuration(monitorKeys+"enable=true "+preemptionKeys+"max_wait_before_kill=200 "+planStepKey+"=50 "+
		"yarn.log-aggregation-enable=true yarn.scheduler.maximum-allocation-mb=4096 "+schedulerClassKey+"=FairScheduler"), "").Configure(base, gib(100, 100))
	require.NoError(t, err)
	assert.Equal(t, 5, config.NodeDelay)
	assert.Equal(t, 200*time.Millisecond, config.Preemption.KillAfter)
	assert.Equal(t, 50*time.Millisecond, config.Queues[0].Children[0].Plan.Step)
	assert.Equal(t, second, base.Queues[0].Children[0].Plan.Step)
	assert.Equal(t, []string{"site.xml: not modelled, so ignored: " + schedulerClassKey + ", yarn.scheduler.maximum-allocation-mb"}, warnings)

	config, _, err = filesOf(t, configuration(reservationKeys+"enable=false"), "").Configure(base, gib(100, 100))
	require.NoError(t, err)
	assert.Nil(t, config.Queues[0].Children[0].Plan)
}

func TestSwitchesThatTheSiteLeavesOffAreNamed(t *testing.T) {
	queues := configuration(oneQueue + "root.a.reservable=true")
	config, warnings, err := filesOf(t, "<configuration/>", queues).Configure(core.Config{Preemption: new(scenario.DefaultPreemption())}, gib(100, 100))
	require.NoError(t, err)
	assert.NotNil(t, config.Preemption)
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0], "Hadoop would not preempt")
	assert.Contains(t, warnings[1], "Hadoop would take no reservations")
}

func TestOtherFilesAreNotASite(t *testing.T) {
	for file, want := range map[string]string{
		configuration(oneQueue): "goes to --queues",
		"<configuration>" + propertyOf("fs.defaultFS", "x") + "</configuration>": "no key under yarn",
		"<allocations/>": "expected a yarn-site.xml, found a Fair Scheduler",
	} {
		err := new(Files).ReadSite("site.xml", []byte(file))
		assert.ErrorContains(t, err, want)
	}
}
