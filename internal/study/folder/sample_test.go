package folder_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

func TestARunKeepsItsDocumentedJSON(t *testing.T) {
	var run folder.RunObject
	run.Conclude(sample.Why{Kind: sample.NoRead, Window: 4 * time.Second})
	for i, at := range []sample.Station{sample.Dispatcher, sample.Scheduler, sample.Calls} {
		lag := float64(i + 1)
		run.Set(at, sample.Lag{Curve: []sample.Quantile{{Lag: lag}}, Timeline: []sample.Slice{{Lag: lag}}, Blame: sample.Blame{Total: lag}})
	}
	data, err := json.Marshal(run)
	require.NoError(t, err)
	var fields map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(data, &fields))
	for key, want := range map[string]string{
		"version":       `1`,
		"verdict":       `"invalid"`,
		"reason":        `"no report was read; run with --duration 4s"`,
		"why":           `{"kind": "no-read"}`,
		"retry":         `["--duration", "4s"]`,
		"lagCurve":      `[{"percentile": 0, "lag": 1}]`,
		"timeline":      `[{"at": 0, "lag": 1, "backlog": 0}]`,
		"dispatcherLag": `{"total": 1}`,
		"schedulerLag":  `{"total": 2}`,
		"queues": `{
			"scheduler": {"lagCurve": [{"percentile": 0, "lag": 2}], "timeline": [{"at": 0, "lag": 2, "backlog": 0}]},
			"calls": {"lagCurve": [{"percentile": 0, "lag": 3}], "timeline": [{"at": 0, "lag": 3, "backlog": 0}], "blame": {"total": 3}}}`,
	} {
		assert.JSONEq(t, want, string(fields[key]), key)
	}
	assert.NotContains(t, fields, "lags")

	var opened folder.RunObject
	require.NoError(t, json.Unmarshal(data, &opened))
	assert.Equal(t, run, opened)
}

func TestOlderNamesOfOperationsAreBroughtUpToDate(t *testing.T) {
	var run folder.RunObject
	require.NoError(t, json.Unmarshal([]byte(`{"schedulerLag": {"total": 1, "parts": [{"op": "commit", "holderOp": "search", "lag": 1}]}}`), &run))
	assert.Equal(t, sample.Cause{Op: "grant", HolderOp: "propose"}, run.Of(sample.Scheduler).Blame.Parts[0].Cause)
}
