package hadoop

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
)

const (
	oneQueue = "root.queues=a root.a.capacity=100 "
	dominant = "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator "
)

func gib(memory, vcores int64) resource.Amount {
	return resource.Amount{Memory: memory << 10, VCores: vcores}
}

// configuration writes KEY=VALUE settings as XML, one a line from line 2.
func configuration(settings string) string {
	var b strings.Builder
	b.WriteString("<configuration>\n")
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		if !strings.HasPrefix(key, "yarn.") {
			key = schedulerKeys + key
		}
		fmt.Fprintf(&b, "<property><name>%s</name><value>%s</value></property>\n", key, value)
	}
	return b.String() + "</configuration>\n"
}

func configure(file string, base core.Config) (core.Config, []string, error) {
	var files Files
	if err := files.ReadQueues("cs.xml", []byte(file)); err != nil {
		return core.Config{}, nil, err
	}
	return files.Configure(base, gib(100, 100))
}

func configured(t *testing.T, file string) core.Config {
	t.Helper()
	config, warnings, err := configure(file, core.Config{})
	require.NoError(t, err)
	assert.Empty(t, warnings)
	return config
}

func TestHadoopsDefaults(t *testing.T) {
	assert.Equal(t, core.Config{
		MemoryOnly: true, MinAllocation: gib(1, 1), GrantsPerHeartbeat: 100, OffSwitchPerHeartbeat: 1, NodeDelay: 40, RackDelay: -1,
		Queues: []core.QueueConfig{{Name: "a", Share: 1, Max: 1, MinUserShare: 1, UserFactor: 1, MasterShare: 0.1}},
	}, configured(t, configuration(oneQueue)))
}

func TestNestedQueuesAndSettings(t *testing.T) {
	assert.Equal(t, core.Config{
		MemoryOnly: true, MinAllocation: gib(1, 1), GrantsPerHeartbeat: 0, OffSwitchPerHeartbeat: 3, NodeDelay: 0, RackDelay: 7,
		Queues: []core.QueueConfig{
			{Name: "a", Share: 0.25, Max: 0.5, Children: []core.QueueConfig{
				{Name: "x", Share: 0.75, Max: 1, Unpreemptable: true, Fair: true, MinUserShare: 0.2, MasterShare: 0.5},
				{Name: "y", Share: 0.25, Max: 1, MinUserShare: 1, UserFactor: 2, MasterShare: tightest},
			}},
			{Name: "b", Share: 0.75, Max: 1, MinUserShare: 1, UserFactor: 2, MasterShare: 0.5,
				Plan: &plan.Policy{Step: time.Second, InstantShare: 0.5, AverageShare: 0.25, Window: time.Minute}},
			{Name: "c", Max: 1, Children: []core.QueueConfig{{Name: "z", Max: 1, Stopped: true, MinUserShare: 1, UserFactor: 2, MasterShare: 0.5}}},
		},
	}, configured(t, configuration(`
		resource-calculator=org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator
		node-locality-delay=-1 rack-locality-additional-delay=7 user-limit-factor=2 maximum-am-resource-percent=0.5f
		per-node-heartbeat.maximum-container-assignments=-1 per-node-heartbeat.maximum-offswitch-assignments=3
		root.queues=a,b,c root.capacity=100
		root.a.capacity=25 root.a.maximum-capacity=50 root.a.queues=x,y root.a.disable_preemption=TRUE
		root.a.x.capacity=3w root.a.x.ordering-policy=fair root.a.x.minimum-user-limit-percent=20 root.a.x.user-limit-factor=-1
		root.a.y.capacity=1.0w root.a.y.disable_preemption=false root.a.y.maximum-am-resource-percent=0
		root.b.capacity=75 root.b.maximum-capacity=-1 root.b.reservable=True
		root.b.instantaneous-max-capacity=50 root.b.average-capacity=25 root.b.reservation-window=60000
		root.c.state=stopped root.c.queues=z`)))
}

func TestAbsoluteAmountsStayAndSharesFollowTheCluster(t *testing.T) {
	config, warnings, err := configure(configuration(dominant+`legacy-queue-mode.enabled=false root.queues=a,b,c
		root.a.capacity=[memory=20Gi,vcores=20] root.a.maximum-capacity=[memory=150Gi,vcores=150]
		root.b.capacity=[memory=50%,vcores=25%] root.b.maximum-capacity=[memory=50%,vcores=75%] root.c.capacity=3w`), core.Config{})
	require.NoError(t, err)
	assert.Equal(t, []string{"cs.xml: " + takesNoApplications + ": root.b, root.c"}, warnings)
	limits := config.Limits(gib(200, 200), resource.Amount{})
	assert.Equal(t, []resource.Amount{gib(20, 20), gib(150, 150), gib(80, 40), gib(100, 150)},
		[]resource.Amount{limits["root.a"].Guarantee, limits["root.a"].Maximum, limits["root.b"].Guarantee, limits["root.b"].Maximum})
}

func TestAClusterWhoseNodesAllJoinLater(t *testing.T) {
	queues := filesOf(t, "", configuration("root.queues=a,b root.a.capacity=25 root.b.capacity=75"))
	config, _, err := queues.Configure(core.Config{}, resource.Amount{})
	require.NoError(t, err)
	assert.Equal(t, gib(25, 0), config.Limits(gib(100, 100), resource.Amount{})["root.a"].Guarantee)
}

func TestMemoryUnitsAreHadoops(t *testing.T) {
	for amount, want := range map[string]int64{"61440": 61440, "60Gi": 61440, "60G": 57220, "60000M": 57220, "1Ti": 102400} {
		config := configured(t, configuration("root.queues=a root.a.capacity=[memory="+amount+"]"))
		assert.Equal(t, want, config.Queues[0].Absolute.Memory, amount)
	}
}

func TestWhatWouldSurpriseIsWarnedOf(t *testing.T) {
	const mixed = "legacy-queue-mode.enabled=false "
	for settings, want := range map[string]string{
		oneQueue + "root.maximum-capacity=50":                                 "does not bound the cluster",
		oneQueue + "root.a.maximum-capacity=5":                                "below the guarantee, which Hadoop accepts: root.a",
		oneQueue + "root.a.maximum-capacity=0":                                "can run nothing",
		oneQueue + "root.a.maximum-capacity=[memory=5]":                       "the maximum is ignored",
		oneQueue + "root.a.maximum-capacity=[memory=5%]":                      "in brackets are ignored",
		oneQueue + "root.a.capacity=[memory=90Gi] root.a.maximum-capacity=95": "the maximum is ignored",
		oneQueue + "root.a.capacity=[memory=10Gi]":                            "sets: 10% of 102400 MiB",
		oneQueue + "root.a.capacity=[memory=90Gi] " + dominant:                "memory but no vcores: root.a",
		oneQueue + "root.queues=a,b root.b.capacity=[memory=1Gi]":             "may promise twice: root",
		oneQueue + "root.queues=a,a":                                          "listed twice",
		oneQueue + "maximum-am-resource-percent=-1":                           "one application run at a time",
		oneQueue + minimumKeys + "mb=512":                                     "read only from yarn-site.xml",
		oneQueue + mixed + "root.queues=a,b root.b.capacity=10":               "what the siblings leave: root.b",
		oneQueue + mixed + "root.queues=a,b":                                  "no memory or no vcores: root.b",
	} {
		_, warnings, err := configure(configuration(settings), core.Config{})
		require.NoError(t, err, settings)
		assert.Contains(t, strings.Join(warnings, "\n"), want, settings)
	}
}

func TestSpellingsThatHadoopDoesNotRead(t *testing.T) {
	for loose, strict := range map[string]string{
		"capacity=100%": "capacity=100", "capacity=2W": "capacity=2w", "ordering-policy=FAIR": "ordering-policy=fair",
		"capacity=[memory=60GiB]": "capacity=[memory=60Gi]", "capacity=[Memory=60000.0]": "capacity=[memory=60000]",
	} {
		config, warnings, err := configure(configuration(oneQueue+"root.a."+loose), core.Config{})
		require.NoError(t, err)
		assert.Equal(t, configured(t, configuration(oneQueue+"root.a."+strict)), config, loose)
		assert.Contains(t, strings.Join(warnings, ""), "Hadoop would refuse or misread", loose)
	}
}

func TestVariablesFromTheEnvironment(t *testing.T) {
	t.Setenv("RMBENCH_SET", "3")
	t.Setenv("RMBENCH_EMPTY", "")
	for value, want := range map[string]int{
		"${env.RMBENCH_SET}": 3, "${env.RMBENCH_SET:-7}": 3, "${env.RMBENCH_EMPTY:-7}": 7, "1${env.RMBENCH_EMPTY-7}": 1,
		"${env.RMBENCH_UNSET-7}": 7, "${env.RMBENCH_UNSET:-${env.RMBENCH_SET}}": 3,
	} {
		assert.Equal(t, want, configured(t, configuration(oneQueue+"node-locality-delay="+value)).NodeDelay, value)
	}
	_, _, err := configure(configuration(oneQueue+"node-locality-delay=${env.RMBENCH_UNSET}"), core.Config{})
	assert.ErrorContains(t, err, "${env.RMBENCH_UNSET} cannot be resolved")
}

func TestTheScenariosIntervalsStandUnlessTheFileSetsThem(t *testing.T) {
	base := core.Config{
		Preemption: &preempt.Policy{Interval: 50 * time.Millisecond, KillAfter: time.Second, Damping: 0.5},
		Queues:     []core.QueueConfig{{Children: []core.QueueConfig{{Plan: &plan.Policy{Step: 20 * time.Millisecond}}}}},
	}
	tuned := oneQueue + "root.a.reservable=true " + preemptionKeys + "max_wait_before_kill=200 "
	config, _, err := configure(configuration(tuned), base)
	require.NoError(t, err)
	assert.Equal(t, &preempt.Policy{Interval: 50 * time.Millisecond, KillAfter: 200 * time.Millisecond, Damping: 0.5}, config.Preemption)
	assert.Equal(t, 20*time.Millisecond, config.Queues[0].Plan.Step)

	config, _, err = configure(configuration(tuned+monitorKeys+"enable=false "+reservationKeys+"planfollower.time-step=500"), base)
	require.NoError(t, err)
	assert.Nil(t, config.Preemption)
	assert.Equal(t, 500*time.Millisecond, config.Queues[0].Plan.Step)

	assert.Equal(t, 3*time.Second, configured(t, configuration(tuned+monitorKeys+"enable=true")).Preemption.Interval)
	_, warnings, err := configure(configuration(tuned), core.Config{})
	require.NoError(t, err)
	assert.Contains(t, strings.Join(warnings, ""), "preemption is tuned but off")
}

func TestXMLAsPeopleHaveIt(t *testing.T) {
	clean := configuration("root.queues=café,b root.café.capacity=40 root.b.capacity=60")
	declared := func(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + "\"?>\n" + clean }
	latin1, err := charmap.ISO8859_1.NewEncoder().String(declared("ISO-8859-1"))
	require.NoError(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declared("UTF-16"))
	require.NoError(t, err)
	after := func(property string) string {
		return strings.Replace(clean, "</configuration>", property+"</configuration>", 1)
	}
	for name, file := range map[string]string{
		"windows":    "\ufeff" + strings.ReplaceAll(declared("UTF-8"), "\n", "\r\n"),
		"latin-1":    latin1,
		"utf-16":     utf16,
		"spaces":     strings.NewReplacer("café,b", "\n  café ,\n  b,\n", "<name>", "<name>\n ", ">40<", "> 40 <").Replace(clean),
		"elements":   strings.ReplaceAll(clean, "</value>", "</value><final>false</final><source>x</source><description>a <b>c</b></description><!-- d -->"),
		"blank":      after("<property><name>" + schedulerKeys + "root.b.state</name><value/></property>"),
		"later wins": strings.Replace(after(`<property name="`+schedulerKeys+`root.b.capacity" value="60"/>`), ">60<", ">1<", 1),
		"final":      strings.Replace(after(`<property name="`+schedulerKeys+`root.b.capacity" value="1"/>`), "60</value>", "60</value><final>true</final>", 1),
		"variable":   strings.Replace(after("<property><name>share</name><value>60</value></property>"), ">60<", ">${share}<", 1),
	} {
		assert.Equal(t, configured(t, clean), configured(t, file), name)
	}
}

func TestUnmodelledSettingsShareOneWarning(t *testing.T) {
	_, warnings, err := configure(configuration(`root.queues=a,b root.a.capacity=[memory=60Gi,gpu=1] root.b.capacity=[memory=40Gi]
		root.a.accessible-node-labels=x root.b.accessible-node-labels=y root.typo.capacity=5 queue-mappings=u:ann:a
		root.a.acl_administer_queue=ann root.a.acl_submit_applications=* root.ordering-policy=utilization`), core.Config{})
	require.NoError(t, err)
	assert.Equal(t, []string{"cs.xml: not modelled, so ignored: the resource gpu in capacities, " +
		"root.a.accessible-node-labels (and 1 like it), queue-mappings, root.typo.capacity"}, warnings)
}

func TestBadXML(t *testing.T) {
	deep, path := "", "root"
	for range 40 {
		deep += path + ".queues=q " + path + ".q.capacity=100 "
		path += ".q"
	}
	cases := map[string]string{
		"":                            "found no <configuration>",
		"<allocations/>":              "Fair Scheduler",
		"seed: 1\nqueues: []":         "no <configuration> element",
		"<project/>":                  "found <project>",
		`{"job.id": 1}`:               "no <configuration> element",
		"<configuration>\n<property>": "line 2",
	}
	for settings, want := range map[string]string{
		"yarn.acl.enable=true":                "without yarn.scheduler.capacity.root.queues; a yarn-site.xml goes to --yarn-site",
		"root.queues=,":                       "at least one queue",
		"root.queues=a.b":                     "without dots",
		"root.queues=a root.a.capacity=half":  "line 3: yarn.scheduler.capacity.root.a.capacity: expected a percentage",
		"root.queues=a root.a.capacity=${x}":  "${x} cannot be resolved",
		"root.queues=a,b root.a.capacity=90":  "totals 90; expected 100, and yarn.scheduler.capacity.root.b.capacity is not set",
		"root.queues=a":                       "totals 0",
		deep:                                  "32 levels",
		oneQueue + "root.a.state=paused":      "expected RUNNING or STOPPED",
		oneQueue + "root.a.reservable=1":      "expected false or true",
		oneQueue + "node-locality-delay=1.5":  "a whole number",
		oneQueue + "resource-calculator=Mine": "DominantResourceCalculator",
		oneQueue + "user-limit-factor=-0.5":   "expected -1, or a number",

		oneQueue + "root.a.maximum-capacity=2w":                                       "expected -1, a percentage",
		oneQueue + "root.state=STOPPED root.a.state=RUNNING":                          "under a STOPPED parent",
		oneQueue + "root.a.reservable=true root.a.queues=x root.a.x.capacity=100":     "only a leaf",
		oneQueue + "root.a.queues=x root.a.x.capacity=[memory=1]":                     "both have an absolute capacity",
		oneQueue + "root.queues=a,b root.b.capacity=1w":                               "all percentages, all weights or all absolute",
		oneQueue + "root.queues=a,b root.b.queues=x root.b.x.capacity=100":            "their parent has none",
		"root.queues=a root.a.capacity=[memory=50%]":                                  "legacy-queue-mode.enabled",
		"root.queues=a root.a.capacity=[memory=9] root.a.maximum-capacity=[memory=8]": "at least the capacity",
	} {
		cases[configuration(settings)] = want
	}
	for file, want := range cases {
		_, _, err := configure(file, core.Config{})
		assert.ErrorContains(t, err, want, "%.300s", file)
		assert.ErrorContains(t, err, "cs.xml: ")
	}
}

func FuzzQueues(f *testing.F) {
	f.Add(configuration(oneQueue + "root.a.queues=x,y root.a.x.capacity=1w root.a.y.capacity=2w root.a.x.reservable=true"))
	f.Add(configuration("legacy-queue-mode.enabled=false root.queues=a,b root.a.capacity=[memory=1Gi,vcores=1] root.b.capacity=50"))
	f.Fuzz(func(t *testing.T, file string) {
		config, _, err := configure(file, core.Config{})
		if err != nil {
			require.ErrorContains(t, err, "cs.xml: ")
			return
		}
		require.NotEmpty(t, config.Queues)
		for path, limits := range config.Limits(gib(100, 100), resource.Amount{}) {
			require.True(t, resource.Amount{}.Fits(limits.Guarantee.Min(limits.Maximum).Min(limits.User)), path)
			require.True(t, limits.Maximum.Fits(gib(100, 100)), path)
		}
	})
}

// Hadoop 3.5.0 gave these limits.
func TestALeafThatHadoopClosesToApplicationsIsNamed(t *testing.T) {
	const empty = "root.queues=a,b root.a.capacity=0 root.b.capacity=100 "
	for settings, closed := range map[string]bool{
		empty:                                    true,
		empty + "root.a.maximum-applications=5":  false,
		empty + "global-queue-max-application=7": false,
		"root.queues=a,b root.a.capacity=4 root.b.capacity=96 maximum-applications=20": true,
	} {
		_, warnings, err := configure(configuration(settings), core.Config{})
		require.NoError(t, err)
		assert.Equal(t, closed, slices.Contains(warnings, "cs.xml: "+takesNoApplications+": root.a"), settings)
	}
}
