package folder

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

func TestAnOlderBottleneckGivesBackItsCulprit(t *testing.T) {
	for _, culprit := range []Culprit{
		{Kind: Work}, {Kind: Work, Operation: "heartbeat"}, {Kind: Holder, Lock: "node"}, {Kind: Holder, Operation: "plan-step", Lock: "scheduler"},
		{Kind: NoCore}, {Kind: SlowPlanStep}, {Kind: SkippedRounds}, {Kind: Unblamed, In: sample.Calls}, {},
	} {
		older := Ending{Bottleneck: culprit.String()}
		older.upgrade()
		assert.Equal(t, culprit, older.Culprit)
	}
}

func TestGivenFlagsKeepTheirStoredFields(t *testing.T) {
	const text = `{"version":1,"strategies":["a"],"load":["--nodes=5","--cost=kill=1ms"],"parameters":
		{"preemptOn":"goroutine","speed":2.5,"queues":"q.xml","trace":"t","topology":"n","unmetered":true,"other":{"yarn-site":"y.xml"}}}`
	study, err := decode([]byte(text))
	require.NoError(t, err)
	assert.Equal(t, []string{"--nodes=5", "--cost=kill=1ms"}, study.Load.Args())
	assert.Subset(t, study.Settings(), []Setting{
		{"preempt-on", "goroutine"}, {"speed", "2.5"}, {"queues", "q.xml"}, {"trace", "t"}, {"topology", "n"}, {"unmetered", "true"}, {"yarn-site", "y.xml"},
	})
	again, err := json.Marshal(study.stored())
	require.NoError(t, err)
	var was, is struct {
		Load       []string
		Parameters map[string]any
	}
	require.NoError(t, errors.Join(json.Unmarshal([]byte(text), &was), json.Unmarshal(again, &is)))
	assert.Equal(t, was.Load, is.Load)
	assert.Subset(t, is.Parameters, was.Parameters)
}

func TestOnlyAFolderWithoutItsLoadHasNone(t *testing.T) {
	for load, known := range map[string]bool{``: false, `"load":[],`: true, `"load":["--gone=1"],`: false} {
		study, err := decode([]byte(`{"version":1,` + load + `"strategies":["a"]}`))
		require.NoError(t, err)
		assert.Equal(t, known, study.Load != nil, load)
	}
}
